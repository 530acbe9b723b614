#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

/// A model as one web page, with its runtime inside.
namespace kiln {

std::string base64(std::string_view bytes);

/// All that comes from the user must be in the JSON, which the script only ever shows as text.
/// The model may bring a `runtime` of its own, in place of the usual WebAssembly module.
std::string webPage(std::string_view body, std::string_view script, nlohmann::json model);

}  // namespace kiln
