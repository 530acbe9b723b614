#pragma once

#include <QIcon>

#include <functional>

class QToolButton;

namespace kiln::ui {

enum class Symbol : uint8_t { Play, Pause, Step, Back, Stop, Reset, Smooth, Export, Fill };

/// It is drawn when it is shown, in the colours of the theme.
QIcon iconOf(Symbol symbol, bool onAccent = false);
QIcon applicationIcon();

/// Its name is its tooltip too.
QToolButton* iconButton(Symbol symbol, const QString& name, QObject* receiver, const std::function<void()>& action);

}  // namespace kiln::ui
