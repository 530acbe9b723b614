#include "engine/export/page.h"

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

std::string webPage(std::string_view body, std::string_view script, nlohmann::json model) {
  if (!model.contains("runtime")) model["runtime"] = base64(web::runtimeWasm);
  std::string text = std::string(web::headHtml).append(body).append(R"(<script id="model" type="application/json">)");
  for (const char letter : model.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
    text += letter == '<' ? "\\u003c" : std::string(1, letter);
  return text.append("</script>\n<script>\n").append(web::commonJs).append(script).append("</script>\n</html>\n");
}

}  // namespace kiln
