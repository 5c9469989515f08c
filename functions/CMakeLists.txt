hqlc_layer(functions HOT USES common)
