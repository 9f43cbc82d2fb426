#include "course/placeholders.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/submission.hpp"

namespace cltutor {
namespace {

constexpr int max_placeholder_depth = 8;
constexpr std::size_t max_placeholders = 100'000;

class PlaceholderFiller {
 public:
  explicit PlaceholderFiller(const std::map<std::string, std::string>& texts) : texts_(texts) {}

  std::string fill(std::string_view text, int depth) {
    std::string filled;
    for (const std::string& line : split(text, '\n')) {
      const std::string whole = fill_line(line, depth);
      if (!trim(whole).empty() || trim(line).empty()) filled += whole + '\n';
      require_small(filled);
    }
    if (!filled.empty()) filled.pop_back();
    return filled;
  }

  static void require_small(const std::string& text) {
    if (text.size() > max_source_bytes) throw Error("it grows past the limit of 1 MiB");
  }

 private:
  std::string fill_line(std::string_view line, int depth) {
    const std::string indent = '\n' + std::string(line.substr(0, line.find_first_not_of(" \t")));
    std::string filled;
    for (std::size_t start = 0; (start = line.find("${")) != std::string_view::npos;) {
      if (depth == max_placeholder_depth || ++count_ > max_placeholders) {
        throw Error("placeholders are nested more than {} deep, or there are more than {}",
                    max_placeholder_depth, max_placeholders);
      }
      const std::size_t end = closing_brace(line, start + 1);
      const std::string name = trim(fill_line(line.substr(start + 2, end - start - 2), depth + 1));
      std::string text = fill(text_named(name), depth + 1);
      if (text.ends_with('\n')) text.pop_back();
      filled += line.substr(0, start);
      // Empty lines stay empty.
      filled += replace_all(replace_all(text, "\n", indent), indent + '\n', "\n\n");
      require_small(filled);
      line.remove_prefix(end + 1);
    }
    return filled += line;
  }

  static std::size_t closing_brace(std::string_view line, std::size_t opening) {
    int open = 0;
    for (std::size_t at = opening; at < line.size(); ++at) {
      open += static_cast<int>(line[at] == '{') - static_cast<int>(line[at] == '}');
      if (open == 0) return at;
    }
    throw Error("a `${{` is not closed on its line");
  }

  [[nodiscard]] const std::string& text_named(const std::string& name) const {
    if (const auto found = texts_.find(name); found != texts_.end()) return found->second;
    if (texts_.empty()) throw Error("`${{{}}}` stands for nothing: there is no choice", name);
    std::vector<std::string> names;
    names.reserve(texts_.size());
    for (const auto& [known, text] : texts_) names.push_back(known);
    throw Error("`${{{}}}` is no choice, and no text of one. Did you mean `${{{}}}`?",
                excerpt(name, 1), nearest(name.substr(0, 100), names));
  }

  const std::map<std::string, std::string>& texts_;
  std::size_t count_ = 0;
};

}  // namespace

std::string fill_placeholders(const std::string& text,
                              const std::map<std::string, std::string>& texts,
                              const fs::path& file) {
  PlaceholderFiller filler(texts);
  std::string filled;
  std::size_t number = 0;
  try {
    for (const std::string& line : lines_of(text)) {
      ++number;
      const std::string whole = filler.fill(line, 0);
      if (!whole.empty() || line.empty()) filled += whole + '\n';
      PlaceholderFiller::require_small(filled);
    }
  } catch (const Error& error) {
    throw Error("{}:{}: {}", file.string(), number, error.what());
  }
  return filled;
}

}  // namespace cltutor
