#pragma once

#include "cli/command.h"

// Loading libthrift and OpenSSL takes longer than a small query, so only the program hqlc-server
// has these, from server_program/. In hqlc the linker takes hand_over.cpp, which starts that one.
namespace hqlc::cli {

int runServe(const Arguments& arguments);
int runSchema(const Arguments& arguments);

}  // namespace hqlc::cli
