#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A command is data and a function, so that only command_line.cpp needs the option parser.
namespace hqlc::cli {

struct Option {
  /// Such as "-S,--silent". With no dash, the positional arguments.
  std::string_view names;
  /// Such as "DIR"; empty for a flag.
  std::string_view valueName;
  std::string_view help;
  bool repeats = false;
  /// If not empty, the only values allowed.
  std::vector<std::string> choices;
};

/// What was given, by the last name of each option.
class Arguments {
 public:
  std::vector<std::string>& slot(std::string_view name) { return values_[std::string(name)]; }

  const std::vector<std::string>& all(std::string_view name) const;
  std::optional<std::string> value(std::string_view name) const;
  /// Fails if it is not in the range, or is missing and has no `usual` value.
  int64_t number(std::string_view name, int64_t least, int64_t most,
                 std::optional<int64_t> usual = {}) const;
  bool has(std::string_view name) const { return !all(name).empty(); }

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string_view summary;
  std::vector<Option> options;
  std::string_view examples;
  /// Gives the exit status. An Error that it throws is printed, and the status is 2.
  int (*run)(const Arguments&) = nullptr;
  /// The first argument that is not one of its options, and all after it, go to "rest" unread.
  bool takesRest = false;
};

}  // namespace hqlc::cli
