hqlc_layer(driver USES lint codegen)
