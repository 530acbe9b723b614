#include "engine/export/page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "resources/web/files.h"

namespace kiln {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    uint32_t group = 0;
    for (size_t i = 0; i < 3; ++i)
      group = group << 8 | (at + i < bytes.size() ? static_cast<uint8_t>(bytes[at + i]) : 0U);
    for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string webPage(std::string_view body, std::initializer_list<std::string_view> scripts, nlohmann::json model) {
  if (!model.contains("runtime")) model["runtime"] = base64(web::runtimeWasm);
  std::string data;
  for (const char letter : model.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
    data += letter == '<' ? "\\u003c" : std::string(1, letter);
  return fmt::format(
      "{}<style>\n{}</style>\n{}{}<script id=\"model\" type=\"application/json\">{}</script>\n"
      "<script>\n{}\n{}</script>\n</html>\n",
      web::headHtml, web::pageCss, web::frameHtml, body, data, web::commonJs, fmt::join(scripts, "\n"));
}

}  // namespace kiln
