#include "course/toml_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor {

struct TomlTable::Document {
  fs::path file;
  toml::table root;
  toml::table empty{};
  std::map<const toml::table*, std::vector<std::string>> asked{};

  const toml::node* find(const void* table, std::string_view key) {
    asked[static_cast<const toml::table*>(table)].emplace_back(key);
    return static_cast<const toml::table*>(table)->get(key);
  }
};

namespace {

std::vector<const toml::node*> elements_of(const toml::node* node) {
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> elements;
  for (const toml::node& element : *node->as_array()) elements.push_back(&element);
  return elements;
}

std::vector<std::size_t> counts_in(const TomlTable& table, std::string_view key,
                                   const toml::node* node) {
  std::vector<std::size_t> counts;
  for (const toml::node* element : elements_of(node)) {
    const std::int64_t count = element->is_number() ? element->value_or(std::int64_t{-1}) : -1;
    if (count < 0) table.refuse(key, "must hold whole numbers from 0 up");
    counts.push_back(static_cast<std::size_t>(count));
  }
  return counts;
}

std::string scalar_in(const TomlTable& table, std::string_view key, const toml::node& node) {
  std::ostringstream written;
  if (node.is_string()) {
    written << node.as_string()->get();
  } else if (node.is_integer()) {
    written << node.as_integer()->get();
  } else if (node.is_date()) {
    written << node.as_date()->get();
  } else if (node.is_date_time()) {
    written << node.as_date_time()->get();
  } else {
    table.refuse(key, "must be text in quotes");
  }
  return written.str();
}

}  // namespace

TomlTable TomlTable::read(const fs::path& file) {
  return parse(read_file(file), file);
}

TomlTable TomlTable::parse(std::string_view text, const fs::path& file) {
  try {
    const auto document = std::make_shared<Document>(Document{file, toml::parse(text)});
    return {document, &document->root};
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: this is not TOML in UTF-8: {}", file.string(), error.source().begin.line,
                error.description());
  }
}

std::string TomlTable::place_of(std::string_view key) const {
  const auto& table = *static_cast<const toml::table*>(table_);
  const toml::node& culprit = table.contains(key) ? *table.get(key) : table;
  return fmt::format("{}:{}", document_->file.string(),
                     std::max<std::size_t>(1, culprit.source().begin.line));
}

void TomlTable::refuse(std::string_view key, const std::string& why) const {
  throw Error("{}: `{}` {}", place_of(key), key, why);
}

std::variant<double, std::string, bool> TomlTable::value(std::string_view key) const {
  const toml::node* const node = document_->find(table_, key);
  if (node != nullptr && node->is_string()) return text(key);
  if (node != nullptr && node->is_boolean()) return flag(key, false);
  return number(key);
}

std::pair<std::size_t, std::size_t> TomlTable::lines_of_value(std::string_view key) const {
  const toml::source_region& region = document_->find(table_, key)->source();
  return {region.begin.line, region.end.line};
}

bool TomlTable::has(std::string_view key) const {
  return document_->find(table_, key) != nullptr;
}

bool TomlTable::is_table(std::string_view key) const {
  return has(key) && document_->find(table_, key)->is_table();
}

bool TomlTable::is_text(std::string_view key) const {
  return has(key) && document_->find(table_, key)->is_string();
}

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> keys;
  for (const auto& entry : *static_cast<const toml::table*>(table_)) {
    keys.emplace_back(entry.first.str());
  }
  return keys;
}

std::string TomlTable::text(std::string_view key, std::optional<std::string> fallback) const {
  const toml::node* const node = document_->find(table_, key);
  if (node == nullptr && fallback) return std::move(*fallback);
  if (node == nullptr) refuse(key, "is missing");
  if (!node->is_string()) refuse(key, "must be text in quotes");
  return node->as_string()->get();
}

double TomlTable::number(std::string_view key, std::optional<double> fallback) const {
  const toml::node* const node = document_->find(table_, key);
  if (node == nullptr && fallback) return *fallback;
  if (node == nullptr) refuse(key, "is missing");
  const double value = node->is_number() ? node->value_or(-1.0) : -1.0;
  if (value < 0 || !std::isfinite(value)) refuse(key, "must be a number from 0 up, without quotes");
  return value;
}

std::optional<double> TomlTable::number_if_set(std::string_view key) const {
  return has(key) ? std::optional(number(key)) : std::nullopt;
}

std::string TomlTable::scalar(std::string_view key) const {
  const toml::node* const node = document_->find(table_, key);
  return node == nullptr ? "" : scalar_in(*this, key, *node);
}

std::vector<std::string> TomlTable::scalars(std::string_view key) const {
  std::vector<std::string> texts;
  for (const toml::node* element : elements_of(document_->find(table_, key)))
    texts.push_back(scalar_in(*this, key, *element));
  return texts;
}

bool TomlTable::flag(std::string_view key, bool fallback) const {
  const toml::node* const node = document_->find(table_, key);
  if (node != nullptr && !node->is_boolean()) refuse(key, "must be true or false");
  return node == nullptr ? fallback : node->as_boolean()->get();
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  std::vector<std::string> texts;
  for (const toml::node* element : elements_of(document_->find(table_, key))) {
    if (!element->is_string()) refuse(key, "must hold text in quotes");
    texts.push_back(element->as_string()->get());
  }
  return texts;
}

std::vector<std::size_t> TomlTable::counts(std::string_view key) const {
  return counts_in(*this, key, document_->find(table_, key));
}

std::vector<std::vector<std::size_t>> TomlTable::lists_of_counts(std::string_view key) const {
  std::vector<std::vector<std::size_t>> lists;
  for (const toml::node* element : elements_of(document_->find(table_, key))) {
    lists.push_back(counts_in(*this, key, element));
  }
  return lists;
}

TomlTable TomlTable::table(std::string_view key) const {
  const toml::node* const node = document_->find(table_, key);
  if (node != nullptr && !node->is_table()) refuse(key, fmt::format("must be a table: [{}]", key));
  return {document_, node == nullptr ? &document_->empty : node->as_table()};
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  std::vector<TomlTable> tables;
  for (const toml::node* element : elements_of(document_->find(table_, key))) {
    if (!element->is_table()) refuse(key, fmt::format("must be a list of tables: [[{}]]", key));
    tables.push_back({document_, element->as_table()});
  }
  return tables;
}

std::size_t TomlTable::index_of(std::string_view key, const std::string& name,
                                std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, lower_case(trim(name)));
  if (found == names.end()) {
    refuse(key, fmt::format("cannot be \"{}\"; it is one of {}", name, fmt::join(names, ", ")));
  }
  return static_cast<std::size_t>(found - names.begin());
}

void TomlTable::finish() const {
  for (const auto& [table, asked] : document_->asked) {
    const TomlTable part(document_, table);
    for (const std::string& key : part.keys()) {
      if (std::ranges::count(asked, key) != 0) continue;
      part.refuse(key, fmt::format("is not a key here; did you mean `{}`?", nearest(key, asked)));
    }
  }
}

}  // namespace cltutor
