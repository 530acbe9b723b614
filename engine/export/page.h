#pragma once

#include <nlohmann/json.hpp>

#include <initializer_list>
#include <string>
#include <string_view>

#include "engine/automata/automaton.h"

/// A model as one web page, with its runtime inside.
namespace kiln {

std::string base64(std::string_view bytes);

/// All that comes from the user must be in the JSON, which the scripts only ever show as text.
/// The model may bring a `runtime` of its own, in place of the usual WebAssembly module.
std::string webPage(std::string_view body, std::initializer_list<std::string_view> scripts, nlohmann::json model);

/// The page of any automaton. `cells` is a script that defines the class Cells, as resources/web/world.js describes.
/// `own` has the title, a line `about` the model, and whatever that script reads.
std::string automatonPage(const std::shared_ptr<const automata::Automaton>& rule, Device& device,
                          std::string_view cells, const nlohmann::json& own);

}  // namespace kiln
