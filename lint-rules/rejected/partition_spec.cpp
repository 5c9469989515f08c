#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kPartitionSpec{
    .name = "partition-spec",
    .severity = Severity::Error,
    .summary = "A PARTITION clause does not fit the table, or is missing.",
    .why =
        "A write must name every partition key and no other, with the static keys above the "
        "dynamic ones.",
    .bad = "LOAD DATA LOCAL INPATH '/data/sales.orc' INTO TABLE sales;",
    .good =
        "LOAD DATA LOCAL INPATH '/data/sales.orc' INTO TABLE sales PARTITION (day = '2025-03-01');",
};

}  // namespace hqlc::lint
