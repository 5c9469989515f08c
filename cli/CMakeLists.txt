hqlc_layer(cli USES driver server EXCLUDE "/main\\.cpp$")
