#include "render/page.hpp"

#include <cmark-gfm.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>
#include <random>

#include "base/text.hpp"

namespace cltutor {

const std::string_view palette = R"css(
:root { color-scheme: light dark; --page: #fff; --ink: #1c2127; --dim: #59626d; --grid: #dfe3e8;
  --s0: #0b66c3; --s1: #c75400; --s2: #0a7d4f; --s3: #9d3fc4; --s4: #8a6d00; --s5: #c42b50; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14181d; --ink: #e4e8ec; --dim: #a0aab5; --grid: #313942;
    --s0: #62aefc; --s1: #ff9d4d; --s2: #4fd19a; --s3: #d192f0; --s4: #e3ca52; --s5: #ff7d9a; }
}
)css";

std::string html_page(std::string_view title, std::string_view body, std::string_view style_sheet,
                      std::string_view script) {
  std::string allowed;
  std::string element;
  if (!script.empty()) {
    std::random_device random;
    const std::string nonce =
        fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
    allowed = fmt::format("; script-src 'nonce-{}'", nonce);
    element = fmt::format("<script nonce='{}'>{}</script>\n", nonce, script);
  }
  return fmt::format(
      "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "<meta http-equiv='Content-Security-Policy' "
      "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:{}\">\n"
      "<title>{}</title>\n<style>{}{}</style>\n</head>\n<body>\n{}{}</body>\n</html>\n",
      allowed, escaped(title), palette, style_sheet, body, element);
}

std::string html_from_markdown(const std::string& text) {
  const std::unique_ptr<char, decltype(&std::free)> made(
      cmark_markdown_to_html(text.data(), text.size(), CMARK_OPT_DEFAULT), std::free);
  std::string html = replace_all(made.get(), "</a>", "");
  for (std::size_t at = 0; (at = html.find("<a href", at)) != std::string::npos;)
    html.erase(at, html.find('>', at) - at + 1);
  return html;
}

std::string html_prose(std::string_view text) {
  const std::vector<std::string> parts = split(escaped(text), '`');
  if (parts.size() % 2 == 0) return escaped(text);
  std::string html;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    html += i % 2 == 0 ? parts[i] : "<code>" + parts[i] + "</code>";
  }
  return html;
}

}  // namespace cltutor
