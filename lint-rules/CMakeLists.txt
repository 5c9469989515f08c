hqlc_layer(lint USES analyzer)
# Rules are small and all include the same headers, so they are compiled in batches. Their
# file-local names must therefore differ.
set_target_properties(hqlc_lint PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
