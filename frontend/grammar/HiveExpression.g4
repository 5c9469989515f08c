parser grammar HiveExpression;

// A flat list of operands and operators. The builder applies precedence, so a plain column costs
// one rule here instead of one for each level, and a long chain does not recurse.
expression : first=term links+=link* ;

link
    : op=(OR | AND | '=' | '<>' | '<=>' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%'
          | DIV | '&' | '|' | '^' | '||') right=term
    | op=IS negated=NOT? (test=(NULL_ | TRUE | FALSE) | test=DISTINCT FROM right=term)
    | negated=NOT?
      ( op=(BETWEEN | RLIKE | REGEXP) right=term
      | op=LIKE (quantifier=(ANY | ALL) list=expressionsInParentheses | right=term)
      | op=IN (list=expressionsInParentheses | query=subquery)
      )
    ;

term : prefixes+=(NOT | '-' | '+' | '~')* atom=primary suffixes+=suffix* ;

primary
    : name=identifier
    | NUMBER | NULL_ | TRUE | FALSE | CURRENT_DATE | CURRENT_TIMESTAMP | '*'
    | strings+=STRING+
    | special=specialForm
    | '(' (items+=expression (',' items+=expression)*)? ')'
    ;

specialForm
    : EXISTS? query=subquery                                                    # subqueryForm
    | CASE operand=expression? (WHEN whens+=expression THEN thens+=expression)+
      (ELSE otherwise=expression)? END                                          # caseForm
    | CAST '(' operand=expression AS type=dataType ')'                          # castForm
    | INTERVAL (amount=(NUMBER | STRING | OPAQUE) | '(' operand=expression ')')
      unit=TIME_UNIT                                                            # intervalForm
    | EXTRACT '(' unit=identifier FROM operand=expression ')'                   # extractForm
    | FLOOR '(' operand=expression (TO unit=identifier)? ')'                    # floorForm
    | CHARSET bytes=(STRING | NAME)                                             # charsetForm
    | (DATE | TIMESTAMP | TIMESTAMPLOCALTZ) (value=stringValue | call=arguments) # datetimeForm
    | (IF | ARRAY | MAP | GROUPING | BOOLEAN | SMALLINT | INT | BIGINT | FLOAT | DOUBLE | BINARY)
      call=arguments                                                            # keywordCallForm
    ;

suffix
    : '.' field=identifier
    | '.*'
    | '[' index=expression ']'
    | call=arguments
    ;

arguments
    : '(' quantifier=(DISTINCT | ALL)? (items+=expression (',' items+=expression)*)? ')'
      (OVER over=windowSpec)?
    ;

expressions : items+=expression (',' items+=expression)* ;

expressionsInParentheses : '(' items+=expression (',' items+=expression)* ')' ;

windowSpec
    : base=identifier
    | '(' base=identifier? keys=partitioning? frame=windowFrame? ')'
    ;

partitioning
    : partition=partitionByClause order=orderByClause?
    | order=orderByClause
    | distribute=distributeByClause sort=sortByClause?
    | sort=sortByClause
    | cluster=clusterByClause
    ;

windowFrame : (ROWS | RANGE) (lower=frameBound | BETWEEN lower=frameBound AND upper=frameBound) ;

frameBound : CURRENT ROW | (UNBOUNDED | offset=integerValue) (PRECEDING | FOLLOWING) ;

partitionByClause : PARTITION BY keys=expressions ;

distributeByClause : DISTRIBUTE BY keys=expressions ;

clusterByClause : CLUSTER BY keys=expressions ;

orderByClause : ORDER BY keys+=sortKey (',' keys+=sortKey)* ;

sortByClause : SORT BY ('(' keys+=sortKey (',' keys+=sortKey)* ')' | keys+=sortKey (',' keys+=sortKey)*) ;

sortKey : value=expression direction=(ASC | DESC)? (NULLS nulls=(FIRST | LAST))? ;

// The builder knows the names of the primitive types, so that it can suggest one for a wrong name.
dataType
    : (NAME | OPAQUE | BOOLEAN | SMALLINT | INT | INTEGER | BIGINT | FLOAT | DECIMAL | VARCHAR | CHAR
       | BINARY | DATE) ('(' sizes+=integerValue (',' sizes+=integerValue)? ')')?
    | DOUBLE PRECISION?
    | TIMESTAMP (WITH LOCAL TIME zoned=ZONE)?
    | ARRAY '<' types+=dataType '>'
    | MAP '<' types+=dataType ',' types+=dataType '>'
    | UNIONTYPE '<' types+=dataType (',' types+=dataType)* '>'
    | STRUCT '<' names+=identifier ':' types+=dataType (COMMENT STRING)?
      (',' names+=identifier ':' types+=dataType (COMMENT STRING)?)* '>'
    ;

stringValue : STRING | OPAQUE ;

integerValue : NUMBER | OPAQUE ;

qualifiedName : first=identifier ('.' second=identifier)? ;

identifiers : '(' names+=identifier (',' names+=identifier)* ')' ;

// A name, or any KEYWORD of tokens.def.
identifier
    : NAME | OPAQUE | TIME_UNIT
    | ABORT | ACTIVE | ADD | ADMIN | AFTER | ANALYZE | ANTI | APPLICATION | ARCHIVE | ASC
    | AUTOCOMMIT | BUCKET | BUCKETS | CACHE | CASCADE | CHANGE | CHECK | CLUSTERED | COLLECTION
    | COLUMNS | COMMENT | COMPACT | COMPACTIONS | COMPUTE | CONCATENATE | DATA | DATABASES
    | DBPROPERTIES | DEFAULT | DEFINED | DELIMITED | DEPENDENCY | DESC | DETAIL | DIRECTORIES
    | DIRECTORY | DISABLE | DUMP | ENABLE | ENFORCED | ESCAPED | EXCLUSIVE | EXPLAIN | EXPORT
    | EXPRESSION | FIELDS | FILE | FILEFORMAT | FIRST | FORMAT | FORMATTED | FUNCTIONS | INDEX
    | INDEXES | INPATH | INPUTDRIVER | INPUTFORMAT | ISOLATION | ITEMS | JAR | KEY | KEYS | KILL
    | LAST | LEVEL | LINES | LOAD | LOCATION | LOCK | LOCKS | LOGICAL | MANAGEMENT | MAPPING
    | MATCHED | MATERIALIZED | METADATA | MSCK | NORELY | NOSCAN | NOVALIDATE | NULLS | OFFSET
    | OPERATOR | OPTION | OUTPUTDRIVER | OUTPUTFORMAT | OVERWRITE | OWNER | PARTITIONED | PARTITIONS
    | PLAN | PLANS | POOL | PRINCIPALS | PURGE | QUERY | READ | REBUILD | RECORDREADER
    | RECORDWRITER | RELOAD | RELY | RENAME | REOPTIMIZATION | REPAIR | REPL | REPLACE | REPLICATION
    | RESOURCE | RESTRICT | REWRITE | ROLE | ROLES | SCHEMA | SCHEMAS | SEMI | SERDE
    | SERDEPROPERTIES | SERVER | SETS | SHARED | SHOW | SHOW_DATABASE | SKEWED | SNAPSHOT | SORTED
    | STATISTICS | STATUS | STORED | STRUCT | SUMMARY | SYNC | TABLES | TBLPROPERTIES | TEMPORARY
    | TERMINATED | TIME | TOUCH | TRANSACTION | TRANSACTIONAL | TRANSACTIONS | UNARCHIVE | UNIONTYPE
    | UNIQUE | UNLOCK | UNSET | URI | USE | VALIDATE | VECTORIZATION | VIEW | VIEWS | WAIT | WORK
    | WORKLOAD | WRITE | ZONE
    ;
