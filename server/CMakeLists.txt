hqlc_layer(server USES driver)
