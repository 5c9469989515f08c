// The statements of Hive 3.1, and the few of Hive 4 that the binder may allow.
//
// Tokens come from the lexer in ../lexer, which looks around a word to tell a keyword from a name.
// That keeps queries LL(1): ANTLR emits plain switches for them, and a cold process pays for no
// adaptive prediction. No parse tree is built, so the builder sees only what has a label.
parser grammar HiveParser;

options {
    tokenVocab = HiveTokens;
    superClass = ParserBase;
    contextSuperClass = RuleBase;
}

import HiveExpression, HiveQuery, HiveDdl;

@header {
#include "frontend/grammar/parser_base.h"
}

wholeStatement : (explain=EXPLAIN modes+=explainOption*)? body=statement EOF ;

wholeQuery : query=queryExpression EOF ;

wholeExpression : value=expression EOF ;

explainOption
    : EXTENDED | FORMATTED | DEPENDENCY | LOGICAL | AUTHORIZATION | ANALYZE | REOPTIMIZATION | LOCKS
    | REWRITE
    | VECTORIZATION ONLY? (SUMMARY | OPERATOR | EXPRESSION | DETAIL)?
    ;

statement
    : ctes=withClause?
      (query=queryBody | target=destination (rows=valuesClause | input=queryExpression)) # queryOrInsert
    | UPDATE table=qualifiedName SET assignments+=assignment (',' assignments+=assignment)*
      where=whereClause?                                                        # update
    | DELETE FROM table=qualifiedName where=whereClause?                        # deleteRows
    | MERGE HINT? INTO table=qualifiedName (AS? alias=identifier)? USING input=source
      on=ON condition=expression whens+=mergeWhen+                              # merge
    | LOAD DATA local=LOCAL? INPATH path=stringValue overwrite=OVERWRITE? INTO TABLE
      table=qualifiedName partition=partitionSpec?
      (INPUTFORMAT format=stringValue SERDE serde=stringValue)?                 # load
    | EXPORT TABLE table=qualifiedName partition=partitionSpec? TO path=stringValue
      replication=replicationClause?                                            # exportTable
    | IMPORT (external=EXTERNAL? TABLE table=qualifiedName partition=partitionSpec?)?
      FROM path=stringValue (LOCATION location=stringValue)?                    # importTable
    | CREATE (create=createStatement | other=administeredObject)                # schemaChange
    | DROP (drop=dropStatement | other=administeredObject)                      # schemaChange
    | ALTER (alter=alterStatement | other=administeredObject)                   # schemaChange
    | SHOW (body=showStatement | other=administrativeShow)                      # show
    | (DESCRIBE | DESC) body=describeStatement                                  # describe
    | USE database=identifier                                                   # use
    | TRUNCATE TABLE table=qualifiedName partition=partitionSpec?
      (COLUMNS columns=identifiers)?                                            # truncate
    | ANALYZE TABLE table=qualifiedName partition=partitionSpec?
      ( COMPUTE STATISTICS
        (noScan=NOSCAN | forColumns=FOR COLUMNS (columns+=identifier (',' columns+=identifier)*)?)?
      | cache=CACHE METADATA)                                                   # analyze
    | MSCK repair=REPAIR? (TABLE table=qualifiedName
      (how=(ADD | DROP | SYNC) PARTITIONS | partitions+=partitionSpec (',' partitions+=partitionSpec)*)?)?
                                                                                # msck
    | (START TRANSACTION (transactionMode (',' transactionMode)*)? | (COMMIT | ROLLBACK) WORK?)
                                                                                # transaction
    | SET (AUTOCOMMIT value=(TRUE | FALSE) | ROLE (identifier | ALL | NONE))    # setState
    | body=administration                                                       # administer
    ;

assignment : column=identifier '=' value=expression ;

mergeWhen
    : WHEN
      ( MATCHED (AND condition=expression)? THEN
        (action=UPDATE SET assignments+=assignment (',' assignments+=assignment)* | action=DELETE)
      | NOT MATCHED (AND condition=expression)? THEN action=INSERT VALUES values=expressionsInParentheses
      )
    ;

transactionMode : ISOLATION LEVEL SNAPSHOT | READ (ONLY | WRITE) ;

// Statements that manage a cluster. Those on workloads, replication and indexes are known by their
// first words alone.

administration
    : GRANT (privileges object=privilegeObject? TO principals (WITH GRANT OPTION)?
            | roles TO principals (WITH ADMIN OPTION)?)
    | REVOKE ((GRANT OPTION FOR)? privileges object=privilegeObject? | (ADMIN OPTION FOR)? roles)
      FROM principals
    | LOCK locked=lockObject (SHARED | EXCLUSIVE)
    | UNLOCK locked=lockObject
    | ABORT TRANSACTIONS NUMBER+
    | KILL QUERY STRING+
    | RELOAD (FUNCTION | FUNCTIONS)?
    | REPL (DUMP | LOAD | STATUS) anything
    | (ENABLE | DISABLE) WORKLOAD MANAGEMENT
    | REPLACE (ACTIVE RESOURCE PLAN | RESOURCE PLAN identifier) WITH identifier
    ;

administeredObject
    : ROLE identifier
    | (RESOURCE PLAN | POOL | TRIGGER | (USER | GROUP | APPLICATION) MAPPING | INDEX) anything
    ;

administrativeShow
    : GRANT principal? (ON ALL | object=privilegeObject)?
    | ROLE GRANT principal
    | CURRENT? ROLES
    | PRINCIPALS identifier
    | RESOURCE (PLAN identifier | PLANS)
    | FORMATTED? (INDEX | INDEXES) anything
    ;

anything : . .*? ;

lockObject : TABLE table=qualifiedName partition=partitionSpec? | (DATABASE | SCHEMA) identifier ;

privileges : privilege (',' privilege)* ;

privilege
    : (ALL | ALTER | UPDATE | CREATE | DROP | LOCK | SELECT | SHOW_DATABASE | INSERT | DELETE) identifiers?
    ;

privilegeObject
    : ON ( (DATABASE | SCHEMA | SERVER) identifier
         | URI STRING
         | TABLE? table=qualifiedName identifiers? partition=partitionSpec?)
    ;

roles : ROLE? identifier (',' identifier)* ;

principals : principal (',' principal)* ;

principal : (USER | GROUP | ROLE) name=identifier ;
