#pragma once

#include <QIcon>

namespace kiln::ui {

/// Styles the whole application.
void applyTheme(bool dark);

enum class Symbol : uint8_t { Play, Pause, Step, Stop, Resume };
/// In the colours of the current theme.
QIcon iconOf(Symbol symbol);
QIcon applicationIcon();

}  // namespace kiln::ui
