#pragma once

namespace kiln::ui {

/// Styles the whole application.
void applyTheme(bool dark);

}  // namespace kiln::ui
