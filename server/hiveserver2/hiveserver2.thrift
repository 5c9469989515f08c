// What hqlc uses of HiveServer2's protocol. Only field numbers and types are on the wire, so
// messages of one shape share a struct. There is no `service`: rpc/call.h does its work in far less
// code.
namespace cpp hqlc.server.hs2

struct Status {
  1: i32 code
  3: optional string sqlState
  4: optional i32 errorCode
  5: optional string errorMessage
}

struct Identifier {
  1: binary guid
  2: binary secret
}

struct SessionHandle {
  1: Identifier id
}

struct OperationHandle {
  1: Identifier id
  2: i32 type
  3: bool hasResultSet
}

struct OpenSessionRequest {
  1: i32 protocol
  2: string user
  4: map<string, string> configuration
}

struct OpenSessionReply {
  1: Status status
  2: i32 protocol
  3: optional SessionHandle session
  4: map<string, string> configuration
}

// CloseSession, GetInfo, and the metadata calls that take no names.
struct SessionRequest {
  1: SessionHandle session
  2: i32 infoType
}

struct InfoValue {
  1: optional string text
  6: optional i64 length
}

struct InfoReply {
  1: Status status
  2: InfoValue value
}

struct ExecuteRequest {
  1: SessionHandle session
  2: string statement
  3: map<string, string> settings
  4: bool runAsync
  5: i64 timeoutSeconds
}

// GetSchemas, GetTables, GetFunctions and GetPrimaryKeys.
struct ObjectsRequest {
  1: SessionHandle session
  3: optional string schema
  4: optional string name
  5: list<string> tableTypes
}

struct ColumnsRequest {
  1: SessionHandle session
  3: optional string schema
  4: optional string table
  5: optional string column
}

struct CrossReferenceRequest {
  1: SessionHandle session
  3: string parentSchema
  4: string parentTable
  6: string schema
  7: string table
}

struct OperationRequest {
  1: OperationHandle operation
}

// Of every call that starts an operation, and with no handle of those that only succeed or fail.
struct OperationReply {
  1: Status status
  2: optional OperationHandle operation
}

struct OperationStatusReply {
  1: Status status
  2: optional i32 state
  3: optional string sqlState
  4: optional i32 errorCode
  5: optional string errorMessage
  9: optional bool hasResultSet
}

struct Qualifier {
  1: i32 number
}

struct Qualifiers {
  1: map<string, Qualifier> byName
}

struct PrimitiveType {
  1: i32 id
  2: optional Qualifiers qualifiers
}

struct TypeEntry {
  1: PrimitiveType primitive
}

struct TypeDescription {
  1: list<TypeEntry> entries
}

struct ColumnDescription {
  1: string name
  2: TypeDescription type
  3: i32 position
}

struct Schema {
  1: list<ColumnDescription> columns
}

struct SchemaReply {
  1: Status status
  2: optional Schema schema
}

struct FetchRequest {
  1: OperationHandle operation
  2: i32 orientation
  3: i64 maxRows
  4: i16 fetchType
}

// `nulls` has a bit for each row, lowest first.
struct Booleans { 1: list<bool> values, 2: binary nulls }
struct Bytes { 1: list<i8> values, 2: binary nulls }
struct Shorts { 1: list<i16> values, 2: binary nulls }
struct Ints { 1: list<i32> values, 2: binary nulls }
struct Longs { 1: list<i64> values, 2: binary nulls }
struct Doubles { 1: list<double> values, 2: binary nulls }
struct Strings { 1: list<binary> values, 2: binary nulls }

union ColumnValues {
  1: Booleans booleans
  2: Bytes bytes
  3: Shorts shorts
  4: Ints ints
  5: Longs longs
  6: Doubles doubles
  7: Strings strings
  8: Strings binaries
}

// Protocols before version 6 sent rows. The list is still required.
struct UnusedRow {}

struct RowSet {
  1: i64 firstRow
  2: list<UnusedRow> rows
  3: list<ColumnValues> columns
}

struct FetchReply {
  1: Status status
  2: bool hasMoreRows
  3: optional RowSet rows
}
