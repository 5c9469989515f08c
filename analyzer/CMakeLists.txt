hqlc_layer(analyzer USES frontend functions)
