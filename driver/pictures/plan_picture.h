#pragma once

#include "driver/pictures/picture.h"

namespace hqlc::pictures {

/// A picture of each plan in one statement's explanation, which is in JSON.
std::vector<Picture> planPictures(std::string_view explanation);

}  // namespace hqlc::pictures
