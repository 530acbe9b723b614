#pragma once

#include <QFont>
#include <QString>

#include <string>

namespace kiln::ui {

/// Sized in pixels, so that text has the same size on the screen and in every export.
QFont figureFont(int pixels, bool bold = false);

/// Three significant digits, or more if it is a whole number.
QString shortNumber(double value);

/// Such as "1 gate" and "1,200 gates".
QString gateCount(double gates);

/// One of the engine's messages, with a capital and a full stop.
QString sentence(const std::string& message);

/// Qt guesses whether a tooltip is markup. This one shows as it is written.
QString plainToolTip(const QString& text);

}  // namespace kiln::ui
