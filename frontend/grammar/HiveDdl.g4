parser grammar HiveDdl;

createStatement
    : temporary=TEMPORARY? transactional=TRANSACTIONAL? external=EXTERNAL? TABLE guard=ifNotExists?
      name=qualifiedName
      ( LIKE like=qualifiedName storage=storageClauses props=tableProperties?
      | elements=tableElements? comment=commentClause? partitions=partitionedByClause?
        buckets=bucketingClause? skew=skewClause? storage=storageClauses props=tableProperties?
        (as=AS query=queryExpression)?
      )                                                                         # createTable
    | (OR replace=REPLACE)? VIEW guard=ifNotExists? name=qualifiedName columns=viewColumns?
      comment=commentClause? (partitioned=PARTITIONED ON partitions=identifiers)?
      props=tableProperties? AS query=queryExpression                           # createView
    | MATERIALIZED VIEW guard=ifNotExists? name=qualifiedName (disabled=DISABLE REWRITE)?
      comment=commentClause? (partitioned=PARTITIONED ON partitions=identifiers)?
      storage=storageClauses props=tableProperties? AS query=queryExpression    # createMaterializedView
    | (DATABASE | SCHEMA) guard=ifNotExists? name=identifier comment=commentClause?
      (LOCATION location=stringValue)? (WITH DBPROPERTIES props=properties)?    # createDatabase
    | temporary=TEMPORARY? FUNCTION name=qualifiedName AS className=stringValue
      (USING resources+=functionResource (',' resources+=functionResource)*)?   # createFunction
    | TEMPORARY MACRO name=identifier
      '(' (parameters+=columnDefinition (',' parameters+=columnDefinition)*)? ')'
      body=expression                                                           # createMacro
    ;

functionResource : (JAR | FILE | ARCHIVE) path=stringValue ;

tableElements : '(' elements+=tableElement (',' elements+=tableElement)* ')' ;

tableElement : constraint=tableConstraint | column=constrainedColumn ;

constrainedColumn : name=identifier type=dataType constraint=columnConstraint? comment=commentClause? ;

columnDefinition : name=identifier type=dataType comment=commentClause? ;

viewColumns : '(' columns+=viewColumn (',' columns+=viewColumn)* ')' ;

viewColumn : name=identifier comment=commentClause? ;

columnConstraint
    : (CONSTRAINT name=identifier)?
      ( kind=NOT NULL_ | kind=PRIMARY KEY | kind=UNIQUE
      | kind=DEFAULT defaultValue=term
      | kind=CHECK check=expression
      | kind=REFERENCES table=qualifiedName referenced=identifiers
      )
      state=constraintState
    ;

tableConstraint
    : (CONSTRAINT name=identifier)?
      ( (kind=PRIMARY KEY | kind=UNIQUE) columns=identifiers
      | kind=CHECK check=expression
      | kind=FOREIGN KEY columns=identifiers REFERENCES table=qualifiedName referenced=identifiers
      )
      state=constraintState
    ;

constraintState
    : (enable=(ENABLE | DISABLE) validate=(VALIDATE | NOVALIDATE)? | enable=ENFORCED | enable=NOT_ENFORCED ENFORCED)?
      rely=(RELY | NORELY)?
    ;

commentClause : COMMENT value=stringValue ;

// A CTAS of Hive 4 gives the names alone.
partitionedByClause
    : PARTITIONED BY ('(' columns+=constrainedColumn (',' columns+=constrainedColumn)* ')' | names=identifiers)
    ;

bucketingClause
    : CLUSTERED BY columns=identifiers (SORTED BY '(' sorted+=sortKey (',' sorted+=sortKey)* ')')?
      INTO count=integerValue BUCKETS
    ;

skewClause
    : SKEWED BY columns=identifiers ON values=expressionsInParentheses (STORED AS directories=DIRECTORIES)?
    ;

storageClauses : rows=rowFormatClause? files=fileFormatClause? (keyword=LOCATION location=stringValue)? ;

rowFormatClause
    : ROW FORMAT
      ( SERDE serde=stringValue (WITH SERDEPROPERTIES props=properties)?
      | DELIMITED
        (FIELDS TERMINATED BY fields=stringValue (ESCAPED BY escape=stringValue)?)?
        (COLLECTION ITEMS TERMINATED BY items=stringValue)?
        (MAP KEYS TERMINATED BY keys=stringValue)?
        (LINES TERMINATED BY lines=stringValue)?
        (NULL_ DEFINED AS nullText=stringValue)?
      )
    ;

fileFormatClause
    : STORED
      ( AS (INPUTFORMAT input=stringValue OUTPUTFORMAT output=stringValue drivers? | format=identifier)
      | BY handler=stringValue (WITH SERDEPROPERTIES props=properties)?
      )
    ;

// Hive reads these and does nothing with them.
drivers : INPUTDRIVER STRING OUTPUTDRIVER STRING ;

tableProperties : TBLPROPERTIES props=properties ;

properties : '(' items+=property (',' items+=property)* ')' ;

property : key=stringValue ('=' value=stringValue)? ;

dropStatement
    : (TABLE | VIEW | MATERIALIZED VIEW) guard=ifExists? name=qualifiedName purge=PURGE?
      replicationClause?                                                        # dropTable
    | (DATABASE | SCHEMA) guard=ifExists? name=identifier how=(RESTRICT | CASCADE)? # dropDatabase
    | temporary=TEMPORARY? FUNCTION guard=ifExists? name=qualifiedName          # dropFunction
    | TEMPORARY MACRO guard=ifExists? name=identifier                           # dropMacro
    ;

replicationClause : FOR metadata=METADATA? REPLICATION '(' id=stringValue ')' ;

alterStatement
    : TABLE name=qualifiedName
      (action=tableAction | partition=partitionSpec? partAction=partitionAction) # alterTable
    | VIEW name=qualifiedName (AS? query=queryExpression | AS? action=tableAction) # alterView
    | MATERIALIZED VIEW name=qualifiedName (action=(ENABLE | DISABLE) REWRITE | action=REBUILD)
                                                                                # alterMaterializedView
    | (DATABASE | SCHEMA) name=identifier SET
      (DBPROPERTIES props=properties | OWNER owner=principal | LOCATION location=stringValue)
                                                                                # alterDatabase
    ;

// What applies only to a whole table.
tableAction
    : RENAME TO name=qualifiedName                                              # renameTable
    | SET TBLPROPERTIES props=properties                                        # setProperties
    | UNSET TBLPROPERTIES guard=ifExists? props=properties                      # unsetProperties
    | ADD guard=ifNotExists? partitions+=newPartition+                          # addPartitions
    | DROP guard=ifExists? partitions+=partitionSpec (',' partitions+=partitionSpec)*
      purge=PURGE? replicationClause?                                           # dropPartitions
    | EXCHANGE partition=partitionSpec WITH TABLE table=qualifiedName           # exchangePartition
    | PARTITION COLUMN '(' column=columnDefinition ')'                          # changePartitionColumn
    | (TOUCH | ARCHIVE | UNARCHIVE) partitions+=partitionSpec*                  # markPartition
    | ADD constraint=tableConstraint                                            # addConstraint
    | DROP CONSTRAINT name=identifier                                           # dropConstraint
    | SET OWNER owner=principal                                                 # setOwner
    | skew=skewClause                                                           # setSkew
    | NOT (SKEWED | STORED AS DIRECTORIES)                                      # dropSkew
    ;

// What applies to a table or to one partition.
partitionAction
    : RENAME TO partition=partitionSpec                                         # renamePartition
    | (ADD | REPLACE) COLUMNS open='(' columns+=columnDefinition (',' columns+=columnDefinition)* close=')'
      how=(RESTRICT | CASCADE)?                                                # addColumns
    | CHANGE COLUMN? name=identifier column=constrainedColumn (first=FIRST | AFTER after=identifier)?
      how=(RESTRICT | CASCADE)?                                                # changeColumn
    | SET (SERDE serde=stringValue (WITH SERDEPROPERTIES props=properties)?
          | SERDEPROPERTIES props=properties)                                   # setSerde
    | SET FILEFORMAT
      ( INPUTFORMAT input=stringValue OUTPUTFORMAT output=stringValue SERDE serde=stringValue drivers?
      | format=identifier)                                                      # setFileFormat
    | SET LOCATION location=stringValue                                         # setLocation
    | SET SKEWED LOCATION
      '(' values+=term '=' paths+=stringValue (',' values+=term '=' paths+=stringValue)* ')'
                                                                                # setSkewedLocations
    | (buckets=bucketingClause | INTO count=integerValue BUCKETS)               # setBucketing
    | UPDATE STATISTICS (FOR COLUMN? column=identifier)? SET props=properties commentClause?
                                                                                # updateStatistics
    | COMPACT type=stringValue (AND wait=WAIT)? (WITH OVERWRITE props=tableProperties)? # compact
    | (NOT word=(CLUSTERED | SORTED) | word=CONCATENATE | UPDATE word=COLUMNS (RESTRICT | CASCADE)?)
                                                                                # simpleAction
    ;

newPartition : partition=partitionSpec (LOCATION location=stringValue)? ;

showStatement
    : kind=(DATABASES | SCHEMAS) (LIKE pattern=showPattern)?
    | (kind=(TABLES | VIEWS) | kind=MATERIALIZED VIEWS) ((FROM | IN) database=identifier)?
      (LIKE? pattern=showPattern)?
    | kind=COLUMNS (FROM | IN) table=qualifiedName ((FROM | IN) database=identifier)?
      (LIKE? pattern=showPattern)?
    | kind=FUNCTIONS (LIKE? pattern=showPattern)?
    | kind=PARTITIONS table=qualifiedName partition=partitionSpec?
    | kind=CREATE (TABLE table=qualifiedName | (DATABASE | SCHEMA) database=identifier)
    | kind=TABLE extended=EXTENDED ((FROM | IN) database=identifier)? LIKE pattern=showPattern
      partition=partitionSpec?
    | kind=TBLPROPERTIES table=qualifiedName ('(' key=stringValue ')')?
    | kind=CONF key=stringValue
    | kind=LOCKS ((DATABASE | SCHEMA) database=identifier | table=qualifiedName partition=partitionSpec?)?
      extended=EXTENDED?
    | kind=(COMPACTIONS | TRANSACTIONS)
    ;

showPattern : STRING | words=qualifiedName ;

describeStatement
    : (DATABASE | SCHEMA) extended=EXTENDED? database=identifier
    | FUNCTION extended=EXTENDED? (function=qualifiedName | symbol=.)
    | (formatted=FORMATTED | extended=EXTENDED)? table=qualifiedName partition=partitionSpec?
      (column+=identifier ('.' column+=identifier)*)?
    ;
