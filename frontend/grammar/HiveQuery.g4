parser grammar HiveQuery;

subquery : QUERY_OPEN query=queryExpression ')' ;

queryExpression : ctes=withClause? body=queryBody ;

withClause : WITH ctes+=cte (',' ctes+=cte)* ;

cte : name=identifier AS query=subquery ;

queryBody : terms+=queryTerm (operators+=setOperator terms+=queryTerm)* ;

setOperator : (UNION | INTERSECT | EXCEPT | MINUS) quantifier=(ALL | DISTINCT)? ;

// The builder moves the last term's ordering to the whole set operation.
queryTerm
    : (select=selectBlock | nested=subquery) tail=ordering
    | FROM from=fromSource branches+=fromFirstBranch+
    ;

fromFirstBranch : target=destination? select=selectBlock tail=ordering ;

selectBlock
    : head=selectClause (FROM from=fromSource | views+=lateralView+)?
      where=whereClause? group=groupByClause? having=havingClause? windows=windowClause?
      qualify=qualifyClause?
    ;

selectClause
    : SELECT hint=HINT?
      ( quantifier=(ALL | DISTINCT)? items+=selectItem (',' items+=selectItem)*
      | TRANSFORM '(' inputs=expressions ')' script=scriptClause
      )
    | (MAP | REDUCE) inputs=expressions script=scriptClause
    ;

selectItem : value=expression (alias=identifier | as=AS (alias=identifier | aliases=identifiers))? ;

scriptClause
    : inputFormat=rowFormatClause? (RECORDWRITER writer=stringValue)? USING command=stringValue
      (AS ('(' outputs+=scriptOutput (',' outputs+=scriptOutput)* ')'
          | outputs+=scriptOutput (',' outputs+=scriptOutput)*))?
      outputFormat=rowFormatClause? (RECORDREADER reader=stringValue)?
    ;

scriptOutput : name=identifier type=dataType? ;

whereClause : WHERE value=expression ;

havingClause : HAVING value=expression ;

qualifyClause : QUALIFY value=expression ;

groupByClause
    : GROUP BY
      ( kind=(ROLLUP | CUBE) '(' keys=expressions ')'
      | keys=expressions (WITH kind=(ROLLUP | CUBE))? (GROUPING SETS '(' sets=expressions ')')?
      )
    ;

windowClause : WINDOW names+=identifier AS specs+=windowSpec (',' names+=identifier AS specs+=windowSpec)* ;

ordering
    : order=orderByClause? cluster=clusterByClause? distribute=distributeByClause?
      sort=sortByClause? limit=limitClause?
    ;

limitClause : LIMIT first=integerValue (separator=(',' | OFFSET) second=integerValue)? ;

fromSource
    : first=source steps+=joinStep*
    | UNIQUEJOIN inputs+=uniqueJoinInput (',' inputs+=uniqueJoinInput)+
    ;

joinStep
    : ',' right=source
    | (INNER | CROSS | LEFT side=(OUTER | SEMI | ANTI)? | (RIGHT | FULL) OUTER?)? keyword=JOIN
      right=source (on=ON condition=expression | usingKeyword=USING columns=identifiers)?
    ;

uniqueJoinInput
    : preserve=PRESERVE? table=qualifiedName sample=tableSample? (AS? alias=identifier)?
      keys=expressionsInParentheses
    ;

source
    : ( table=qualifiedName
        ( '(' (function=functionInput ')' | settings+=property (',' settings+=property)* ')' sample=tableSample?)
        | sample=tableSample
        )?
        (AS? alias=identifier)?
      | query=subquery AS? alias=identifier
      | TABLE '(' rows=valuesClause ')' AS? alias=identifier columns=identifiers?
      | '(' nested=fromSource ')'
      )
      (','? views+=lateralView)*
    ;

functionInput
    : ON input=source (keys=partitioning
      (names+=NAME '(' values+=expression ')' (',' names+=NAME '(' values+=expression ')')*)?)?
    ;

tableSample
    : TABLESAMPLE '('
      ( BUCKET bucket=integerValue OUT OF buckets=integerValue (ON keys=expressions)?
      | amount=(NUMBER | OPAQUE) unit=(PERCENT | ROWS)
      | amount=NAME
      ) ')'
    ;

lateralView
    : LATERAL
      ( view=VIEW outer=OUTER? call=term alias=identifier
        (AS columns+=identifier (',' columns+=identifier)*)?
      | TABLE '(' rows=valuesClause ')' AS? alias=identifier columnList=identifiers?
      )
    ;

valuesClause : VALUES rows+=expressionsInParentheses (',' rows+=expressionsInParentheses)* ;

destination
    : INSERT
      ( how=INTO tableKeyword=TABLE? table=qualifiedName partition=partitionSpec? columns=identifiers?
      | how=OVERWRITE
        ( tableKeyword=TABLE table=qualifiedName partition=partitionSpec? guard=ifNotExists?
        | local=LOCAL? DIRECTORY path=stringValue rows=rowFormatClause? files=fileFormatClause?
        )
      )
    ;

partitionSpec : PARTITION '(' values+=partitionValue (',' values+=partitionValue)* ')' ;

partitionValue : key=identifier (op=('=' | '<>' | '<' | '<=' | '>' | '>=') value=term)? ;

ifExists : IF EXISTS ;

ifNotExists : IF NOT EXISTS ;
