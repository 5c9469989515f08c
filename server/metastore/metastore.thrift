// What hqlc uses of the Hive metastore's protocol, as of Hive 2.3 and 3.1.
namespace cpp hqlc.server.hms

struct FieldSchema {
  1: string name
  2: string type
  3: optional string comment
}

struct SerDe {
  2: optional string className
  3: map<string, string> parameters
}

struct Order {
  1: string column
  2: i32 ascending
}

struct Skew {
  1: list<string> columns
  2: list<list<string>> values
  // Hive's is a map with lists for keys, which must be there and is always empty here.
  3: map<list<string>, string> locations
}

struct StorageDescriptor {
  1: list<FieldSchema> columns
  2: optional string location
  3: optional string inputFormat
  4: optional string outputFormat
  6: i32 bucketCount = -1
  7: SerDe serde
  8: list<string> bucketColumns
  9: list<Order> sortColumns
  10: map<string, string> parameters
  11: Skew skew
  12: bool storedAsDirectories
}

struct Table {
  1: string name
  2: string database
  3: string owner
  4: i32 createTime
  7: StorageDescriptor storage
  8: list<FieldSchema> partitionKeys
  9: map<string, string> parameters
  10: optional string viewOriginalText
  11: optional string viewExpandedText
  12: string type
}

struct Partition {
  1: list<string> values
  2: string database
  3: string table
  4: i32 createTime
  6: StorageDescriptor storage
  7: map<string, string> parameters
}

struct Database {
  1: string name
  2: optional string description
  3: string location
  4: map<string, string> parameters
  6: string owner
  7: i32 ownerType = 1
}

struct EnvironmentContext {
  1: map<string, string> properties
}

// Every exception has this shape. Its field number in an answer says which it is.
struct Problem {
  1: string message
}

struct Capabilities {
  1: list<i32> values
}

struct TableRequest {
  1: string database
  2: string table
  3: Capabilities capabilities
}

struct TableResult {
  1: Table table
}

struct TablesRequest {
  1: string database
  2: list<string> tables
}

struct TablesResult {
  1: list<Table> tables
}

struct AddPartitionsRequest {
  1: string database
  2: string table
  3: list<Partition> partitions
  4: bool ifNotExists
}

struct PartitionsResult {
  1: list<Partition> partitions
}

// Stands for the results that hold one list, when it is empty: statistics, keys and functions.
struct EmptyList {
  1: list<Problem> items
}
