#pragma once

#include "analyzer/lineage/graph.h"
#include "driver/pictures/picture.h"

namespace hqlc::pictures {

Picture lineagePicture(const lineage::Graph& graph);

}  // namespace hqlc::pictures
