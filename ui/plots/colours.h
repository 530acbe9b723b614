#pragma once

#include <QColor>

namespace kiln::ui {

struct Colours {
  QColor ground, panel, text, muted, line, accent, good, warning, danger;
  bool dark = false;

  static Colours of(bool dark);
  /// Of the application's current theme.
  static Colours current();
  /// For exported figures, whatever the theme.
  static Colours paper();
};

/// The Okabe–Ito palette, which readers with any colour vision can tell apart.
enum class Hue : uint8_t { Blue, Orange, Green, Vermilion, Purple, Sky, Yellow };
inline constexpr int hueCount = 7;
constexpr Hue hueAt(size_t index) { return static_cast<Hue>(index % hueCount); }
QColor colourOf(Hue hue, const Colours& colours);

/// A share of the way from one to the other.
QColor mixed(const QColor& from, const QColor& to, double share);
/// From -1 to 1: vermilion, the panel's colour, and blue.
QColor signedColour(double value, const Colours& colours);
/// From 0 to 1.
QColor viridis(double value);

}  // namespace kiln::ui
