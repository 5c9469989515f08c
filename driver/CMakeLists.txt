hqlc_layer(driver USES lint codegen)
hqlc_use_library(driver libyaml-cpp.a)
