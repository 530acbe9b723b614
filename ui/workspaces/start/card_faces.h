#pragma once

#include "engine/models/family.h"
#include "engine/runs/run_records.h"
#include "ui/workspaces/start/card_button.h"

/// What the cards of the Start page show. These read files, so they are called off the window's thread.
namespace kiln::ui {

CardButton::Face galleryFace(const Path& model);
CardButton::Face presetFace(const ModelFamily::Preset& preset);
CardButton::Face runFace(const RunRecord& run);

}  // namespace kiln::ui
