#include "ui/plots/colours.h"

#include <QGuiApplication>
#include <QPalette>

#include <algorithm>
#include <array>
#include <cmath>

namespace kiln::ui {

Colours Colours::of(bool dark) {
  if (dark) return {0x17191d, 0x22252b, 0xe6e8eb, 0x9aa1ac, 0x383d46, 0x56b4e9, 0x3cc99c, 0xf0b340, 0xff8a5c, true};
  return {0xf1f2f4, 0xffffff, 0x1d2129, 0x646c79, 0xdcdfe4, 0x0072b2, 0x007a59, 0x9a6700, 0xc04a00, false};
}

Colours Colours::current() { return of(QGuiApplication::palette().window().color().lightness() < 128); }

Colours Colours::paper() {
  Colours colours = of(false);
  colours.text = Qt::black;
  colours.muted = 0x444444;
  return colours;
}

QColor colourOf(Hue hue, const Colours& colours) {
  constexpr std::array<QRgb, 7> palette{0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0xf0e442};
  return hue == Hue::Blue && colours.dark ? QColor(0x3d9be0) : QColor(palette.at(static_cast<size_t>(hue)));
}

QColor mixed(const QColor& from, const QColor& to, double share) {
  const auto mix = [&](int (*part)(QRgb)) { return qRound(std::lerp(part(from.rgb()), part(to.rgb()), share)); };
  return {mix(qRed), mix(qGreen), mix(qBlue)};
}

QColor signedColour(double value, const Colours& colours) {
  const double share = std::isfinite(value) ? std::min(std::abs(value), 1.0) : 0;
  return mixed(colours.panel, colourOf(value < 0 ? Hue::Vermilion : Hue::Blue, colours), share);
}

QColor viridis(double value) {
  constexpr std::array<QRgb, 9> stops{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                      0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
  const double place = (std::isnan(value) ? 0 : std::clamp(value, 0.0, 1.0)) * (stops.size() - 1);
  const size_t low = std::min(static_cast<size_t>(place), stops.size() - 2);
  return mixed(stops[low], stops[low + 1], place - static_cast<double>(low));
}

}  // namespace kiln::ui
