#include "ui/plots/event_flags.h"

namespace kiln::ui {

EventFlags::EventFlags(std::span<const ChartData::Note> events, const PlotFrame& axes) : events_(events), axes_(axes) {
  for (size_t event = 0; event < events.size(); ++event) {
    if (std::abs(axes.x.share(events[event].at) - 0.5) > 0.500001) continue;
    flags_.push_back({event, event});
    place(flags_.back());
    while (flags_.size() > 1 && flags_[flags_.size() - 2].box.right() + 2 > flags_.back().box.left()) {
      flags_.pop_back();
      flags_.back().last = event;
      place(flags_.back());
    }
  }
}

void EventFlags::place(Flag& flag) const {
  flag.number = QString::number(flag.first + 1);
  if (flag.last > flag.first) flag.number += "–" + QString::number(flag.last + 1);
  const double width = 8 + 6.5 * static_cast<double>(flag.number.size());
  const double left = std::min((xOf(flag.first) + xOf(flag.last) - width) / 2, axes_.plot.right() + 8 - width);
  flag.box = {left, axes_.plot.top() - height, width, height};
}

void EventFlags::paint(const Canvas& canvas) const {
  for (const Flag& flag : flags_) {
    canvas.painter.setPen(QPen(canvas.colours.muted, 0.7, Qt::DashLine));
    for (const size_t event : {flag.first, flag.last})
      canvas.painter.drawLine(QPointF(xOf(event), axes_.plot.top()), QPointF(xOf(event), axes_.plot.bottom()));
    canvas.flag(flag.box, flag.number, canvas.colours.muted);
  }
}

QStringList EventFlags::linesAt(double x) const {
  constexpr size_t mostLines = 8;
  QStringList lines;
  for (const Flag& flag : flags_) {
    if (x < flag.box.left() || x > flag.box.right()) continue;
    for (size_t event = flag.first; event <= std::min(flag.last, flag.first + mostLines); ++event)
      lines << (event < flag.first + mostLines ? QString("%1. %2").arg(event + 1).arg(events_[event].label) : "…");
  }
  return lines;
}

QStringList EventFlags::numbers() const {
  QStringList all;
  for (const Flag& flag : flags_) all << flag.number;
  return all;
}

}  // namespace kiln::ui
