hqlc_layer(lint USES analyzer)
