#include "driver/testing/test_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "common/strings.h"
#include "common/values/text.h"
#include "driver/testing/values.h"
#include "runtime/warehouse/paths.h"

namespace hqlc::testing {
namespace {

namespace fs = std::filesystem;
using Kind = Node::Kind;

/// The items of a list; anything else stands for a list of one.
std::vector<const Node*> itemsOf(const Node* node) {
  if (node == nullptr) return {};
  if (!node->is(Kind::List)) return {node};
  std::vector<const Node*> items;
  items.reserve(node->items.size());
  for (const Node& item : node->items) items.push_back(&item);
  return items;
}

std::vector<std::pair<const Node*, const Node*>> entriesOf(const Node* node) {
  if (node == nullptr) return {};
  if (!node->is(Kind::Map)) refuse(node->span, "expected names with values");
  std::vector<std::pair<const Node*, const Node*>> entries;
  entries.reserve(node->keys.size());
  for (size_t i = 0; i < node->keys.size(); ++i)
    entries.emplace_back(&node->keys[i], &node->items[i]);
  return entries;
}

const Node* requireText(const Node& node) {
  if (trim(textOf(node)).empty()) refuse(node.span, "this cannot be empty");
  return &node;
}

void putProperties(const Node* node, Properties& into) {
  for (const auto& [key, value] : entriesOf(node))
    into[key->text] = value->is(Kind::Null) ? "" : textOf(*value);
}

/// The column's place among those of the rows, where it is added if it is new.
size_t placeOf(const Node& name, WrittenRows& rows) {
  const auto found =
      std::find_if(rows.columns.begin(), rows.columns.end(),
                   [&](const Node* column) { return equalsIgnoreCase(column->text, name.text); });
  const size_t place = found - rows.columns.begin();
  if (place == rows.columns.size()) rows.columns.push_back(&name);
  return place;
}

void addRows(const std::vector<const Node*>& written, WrittenRows& rows) {
  const bool areNamed = !written.empty() && written.front()->is(Kind::Map);
  if (areNamed && !rows.columns.empty())
    refuse(written.front()->span, "with `columns`, each row is a list of values");
  for (const Node* row : written) {
    if (!row->is(areNamed ? Kind::Map : Kind::List)) {
      refuse(row->span, "expected a row such as {}",
             areNamed ? "{id: 1, city: Oslo}" : "[1, Oslo]");
    }
    rows.rowSpans.push_back(row->span);
    auto& cells = rows.rows.emplace_back(areNamed ? itemsOf(nullptr) : itemsOf(row));
    for (size_t i = 0; i < row->keys.size(); ++i) {
      const size_t place = placeOf(row->keys[i], rows);
      cells.resize(std::max(cells.size(), place + 1));
      if (cells[place] != nullptr)
        refuse(row->keys[i].span, "'{}' is given twice", row->keys[i].text);
      cells[place] = &row->items[i];
    }
  }
  if (!areNamed) return;
  for (auto& cells : rows.rows) cells.resize(rows.columns.size());
}

/// The same table again takes the place of the earlier.
void put(TableRows table, std::vector<TableRows>& tables) {
  std::erase_if(tables, [&](const TableRows& each) {
    return equalsIgnoreCase(each.name->text, table.name->text);
  });
  tables.push_back(std::move(table));
}

class Reader {
 public:
  explicit Reader(TestFile& file) : file_(file), folder_(fs::path(file.path).parent_path()) {}

  void read() {
    const std::string folder = parentPath(normalPath(file_.path));
    file_.project = findProjectConfig(folder);
    file_.workingFolder = file_.project.path.empty() ? folder : parentPath(file_.project.path);
    const Node& root = keep(parseYaml(*load(file_.path)));
    const Node* tests = root.find("tests");
    TestCase shared{.name = fs::path(file_.path).filename().string()};
    readKeys(root, true, shared);
    if (tests == nullptr) return add(std::move(shared));
    if (!tests->is(Kind::List) || tests->items.empty())
      refuse(tests->span, "expected a list of tests");
    for (const Node& node : tests->items) {
      TestCase test = shared;
      test.name = fmt::format("test {}", file_.tests.size() + 1);
      readKeys(node, false, test);
      add(std::move(test));
    }
  }

 private:
  void add(TestCase test) {
    if (test.error == nullptr && !test.output && test.expected.empty() && test.assertions.empty())
      refuse(test.span,
             "this test checks nothing: give it `expect`, `output`, `assert` or `error`");
    if (test.script.empty() && (test.error != nullptr || test.output))
      refuse(test.span, "`error` and `output` need a `script`");
    if (!names_.insert(test.name).second)
      refuse(test.span, "another test is named '{}'", test.name);
    file_.tests.push_back(std::move(test));
  }

  const Node& keep(Node tree) {
    return *file_.trees.emplace_back(std::make_unique<const Node>(std::move(tree)));
  }

  Script load(const std::string& path) {
    Script& source = file_.sources[path];
    if (!source) source = readScript(path);
    return source;
  }

  std::string pathOf(const Node& written) const {
    return (folder_ / requireText(written)->text).lexically_normal().string();
  }

  void readKeys(const Node& node, bool isRoot, TestCase& test) {
    std::vector<std::string> known{"name",   "variables", "settings", "now",    "database",
                                   "files",  "ddl",       "given",    "script", "expect",
                                   "output", "assert",    "error"};
    if (isRoot) known.emplace_back("tests");
    checkKeys(node, known);
    test.span = node.keys.empty() ? node.span : node.keys.front().span;
    if (const Node* name = node.find("name")) test.name = requireText(*name)->text;
    readSetup(node, test);
    if (const Node* script = node.find("script")) test.script = stepsOf(script);
    readChecks(node, test);
  }

  void readSetup(const Node& node, TestCase& test) {
    putProperties(node.find("variables"), test.variables);
    putProperties(node.find("settings"), test.settings);
    if (const Node* now = node.find("now"))
      test.settings["hive.test.currenttimestamp"] =
          toText(valueOf(requireText(*now), TypeKind::Timestamp));
    if (const Node* database = node.find("database")) test.database = requireText(*database)->text;
    for (const auto& [location, source] : entriesOf(node.find("files"))) {
      std::string path = normalPath(pathOf(*source));
      if (!statusOf(path).exists()) refuse(source->span, "there is no file {}", pathOf(*source));
      std::erase_if(test.files,
                    [&](const InputFile& each) { return each.location->text == location->text; });
      test.files.push_back({location, std::move(path)});
    }
    for (Step& step : stepsOf(node.find("ddl"))) test.ddl.push_back(std::move(step));
    for (const auto& [name, rows] : entriesOf(node.find("given")))
      put({name, rowsOf(*rows, {"partition"})}, test.given);
  }

  void readChecks(const Node& node, TestCase& test) {
    if (const Node* error = node.find("error")) test.error = requireText(*error);
    if (const Node* output = node.find("output")) test.output = rowsOf(*output, {"ordered"});
    for (const auto& [name, rows] : entriesOf(node.find("expect")))
      put({name, rowsOf(*rows, {"partition", "ordered"})}, test.expected);
    for (const Node* assertion : itemsOf(node.find("assert"))) {
      const Node* query = assertion->find("query");
      if (query == nullptr && assertion->is(Kind::Map))
        refuse(assertion->span, "expected a query, or the keys `query` and `rows`");
      test.assertions.push_back({requireText(query != nullptr ? *query : *assertion)});
      if (query != nullptr) test.assertions.back().rows = rowsOf(*assertion, {"query", "ordered"});
    }
  }

  std::vector<Step> stepsOf(const Node* node) {
    std::vector<Step> steps;
    for (const Node* item : itemsOf(node)) {
      Step step;
      const Node* path = item;
      if (item->is(Kind::Map)) {
        checkKeys(*item, {"file", "sql", "variables"});
        putProperties(item->find("variables"), step.variables);
        path = item->find("file");
        step.sql = item->find("sql");
        if ((path == nullptr) == (step.sql == nullptr))
          refuse(item->span, "give either `file` or `sql`");
      }
      if (path == nullptr) {
        requireText(*step.sql);
        steps.push_back(step);
        continue;
      }
      for (Script& file : scriptsAt(*path))
        steps.push_back({std::move(file), nullptr, step.variables});
    }
    return steps;
  }

  std::vector<Script> scriptsAt(const Node& written) {
    std::vector<Script> scripts;
    for (const std::string& path : expandGlob(normalPath(pathOf(written)))) {
      const std::string shown = folder_.is_absolute() ? path : fs::proximate(path).string();
      scripts.push_back(locatingErrors(written.span, [&] { return load(shown); }));
    }
    if (!scripts.empty()) return scripts;
    const bool looksLikeSql = written.text.find_first_of(" \n") != std::string::npos;
    throw Error({.span = written.span,
                 .message = "no file matches " + pathOf(written),
                 .help = looksLikeSql ? "statements go under `sql:`"
                                      : "paths start from this file's folder"});
  }

  /// A list of rows, a CSV file's path, or a map with one of these and the options named.
  WrittenRows rowsOf(const Node& node, std::vector<std::string> options) {
    WrittenRows rows{.span = node.span};
    if (!node.is(Kind::Map)) {
      readRows(node, nullptr, rows);
      return rows;
    }
    options.insert(options.begin(), {"rows", "columns", "separator"});
    checkKeys(node, options);
    for (const Node* name : itemsOf(node.find("columns")))
      rows.columns.push_back(requireText(*name));
    rows.partition = node.find("partition");
    entriesOf(rows.partition);
    if (const Node* ordered = node.find("ordered"))
      rows.ordered = valueOf(requireText(*ordered), TypeKind::Boolean).datum().as<bool>();
    if (node.find("rows") == nullptr) refuse(node.span, "`rows` is missing");
    readRows(*node.find("rows"), node.find("separator"), rows);
    return rows;
  }

  void readRows(const Node& node, const Node* separator, WrittenRows& rows) {
    if (node.is(Kind::List)) return addRows(itemsOf(&node), rows);
    if (node.is(Kind::Null) || node.is(Kind::Map))
      refuse(node.span, "expected a list of rows, [] for none, or the path of a CSV file");
    if (separator != nullptr && textOf(*separator).size() != 1)
      refuse(separator->span, "the separator must be one ASCII character");
    const std::string path = pathOf(node);
    const char usual = toLower(path).ends_with(".tsv") ? '\t' : ',';
    const Script source = locatingErrors(node.span, [&] { return load(path); });
    std::vector<const Node*> lines =
        itemsOf(&keep(parseCsv(*source, separator != nullptr ? separator->text[0] : usual)));
    if (rows.columns.empty()) {
      if (lines.empty())
        refuse(node.span, "{} is empty; its first line should name the columns", path);
      rows.columns = itemsOf(lines.front());
      lines.erase(lines.begin());
    }
    addRows(lines, rows);
  }

  TestFile& file_;
  fs::path folder_;
  std::set<std::string> names_;
};

void collectTestFiles(const std::string& folder, std::vector<std::string>& found) {
  for (const std::string& name : namesIn(folder)) {
    if (name.starts_with('.')) continue;
    const std::string path = (fs::path(folder) / name).lexically_normal().string();
    if (name.ends_with(".test.yaml") || name.ends_with(".test.yml")) {
      found.push_back(path);
    } else if (statusOf(path, Links::Keep).isFolder() && !statusOf(path + "/.hqlc").exists()) {
      collectTestFiles(path, found);
    }
  }
}

}  // namespace

TestFile readTestFile(const std::string& path) {
  TestFile file{.path = path};
  try {
    Reader(file).read();
  } catch (const Error& error) {
    file.tests.clear();
    file.mistake = error.diagnostic;
  }
  return file;
}

std::vector<std::string> findTestFiles(const std::vector<std::string>& paths) {
  std::vector<std::string> found;
  for (const std::string& path : paths) {
    const FileStatus status = statusOf(path);
    if (!status.exists()) fail("there is no file or folder {}", path);
    const size_t before = found.size();
    status.isFolder() ? collectTestFiles(path, found) : found.push_back(path);
    if (found.size() == before) fail("there is no *.test.yaml in or below {}", normalPath(path));
  }
  return found;
}

}  // namespace hqlc::testing
