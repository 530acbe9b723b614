#include "ui/figures/case_figures.h"

#include "engine/base/text.h"
#include "ui/plots/chart.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

/// Whether the cases are windows of one log, in their order.
bool runsInTime(const supervised::Answers& answers) {
  const std::vector<data::Place>& places = answers.cases->places;
  const auto goesBack = [](const data::Place& first, const data::Place& second) { return second.start <= first.start; };
  return answers.schema.stride > 0 && !places.empty() && std::ranges::adjacent_find(places, goesBack) == places.end();
}

/// The true and the predicted class as two coloured strips.
class LabelStrips final : public Figure {
 public:
  LabelStrips(AnswersPtr answers, Framing framing)
      : Figure(runsInTime(*answers) ? QObject::tr("Labels over time") : QObject::tr("Labels, case by case")),
        answers_(std::move(answers)),
        framing_(std::move(framing)),
        inTime_(runsInTime(*answers_)) {}

  [[nodiscard]] FigurePtr framed(const Framing& framing) const override {
    return std::make_shared<LabelStrips>(answers_, framing);
  }
  [[nodiscard]] bool isSlowToDraw() const override { return count() > 2000; }

  [[nodiscard]] std::optional<PlotFrame> axes(const QRectF& body) const override { return frame(body); }

  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override {
    const PlotFrame placed = frame(body);
    const double x = placed.x.valueAt(placed.sharesAt(at).x());
    for (int index = 0; index < count() && placed.plot.contains(at); ++index) {
      if (x < spanOf(index).low || x >= spanOf(index).high) continue;
      return QString::fromStdString(answers_->cases->nameOf(index) + "\n" + answers_->textOf(answers_->truth[index]) +
                                    " → " + answers_->textOf(answers_->predicted[index]));
    }
    return {};
  }

  [[nodiscard]] std::string csv() const override {
    std::string text = inTime_ ? "start,truth,prediction\n" : "case,truth,prediction\n";
    for (int index = 0; index < count(); ++index) {
      text += csvCoordinate(inTime_ ? spanOf(index).low : index + 1) + "," +
              csvCell(answers_->textOf(answers_->truth[index])) + "," +
              csvCell(answers_->textOf(answers_->predicted[index])) + "\n";
    }
    return text;
  }

 private:
  [[nodiscard]] int count() const { return answers_->cases->count(); }

  /// Of overlapping windows, each gets the stretch up to the next.
  [[nodiscard]] Range spanOf(int index) const {
    if (!inTime_) return {index + 0.5, index + 1.5};
    const std::vector<data::Place>& places = answers_->cases->places;
    return {places[index].start,
            index + 1 < count() ? std::min(places[index].end, places[index + 1].start) : places[index].end};
  }

  [[nodiscard]] PlotFrame frame(const QRectF& body) const {
    const Scale rows{.low = 0, .high = 2, .ticks = {{0.5, QObject::tr("predicted")}, {1.5, QObject::tr("true")}}};
    const Range all{spanOf(0).low, spanOf(count() - 1).high};
    PlotFrame placed{body.adjusted(0, 4, -6, -PlotFrame::below),
                     Scale::between(framing_.x.value_or(all), 6, false, !inTime_), rows};
    placed.plot.setLeft(body.left() + placed.beside({}));
    return placed;
  }

  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override {
    std::vector<Key> keys;
    for (const std::string& name : answers_->schema.classes)
      keys.push_back({QString::fromStdString(name), classColour(keys.size(), colours)});
    return keys;
  }

  /// Past the palette, its colours come again in paler and darker shades.
  static QColor classColour(size_t number, const Colours& colours) {
    const size_t round = number / hueCount % 3;
    return mixed(colourOf(hueAt(number), colours), round == 1 ? Qt::white : Qt::black, round == 0 ? 0 : 0.5);
  }

  void paintBody(const Canvas& canvas, const QRectF& body) const override {
    const PlotFrame placed = frame(body);
    if (!placed.hasRoom()) return;
    canvas.axes(placed,
                !inTime_                    ? QObject::tr("case")
                : answers_->schema.rate > 0 ? QObject::tr("time (s)")
                                            : QObject::tr("step"),
                {});
    canvas.painter.setRenderHint(QPainter::Antialiasing, false);
    for (const auto& [labels, bottom] : {std::pair{&answers_->predicted, 0.1}, {&answers_->truth, 1.1}}) {
      for (int index = 0; index < count(); ++index) {
        const QRectF strip(placed.toPixels(spanOf(index).low, bottom + 0.8),
                           placed.toPixels(spanOf(index).high, bottom));
        if (const double label = (*labels)[index]; label >= 0 && strip.intersects(placed.plot))
          canvas.painter.fillRect(strip & placed.plot, classColour(static_cast<size_t>(label), canvas.colours));
      }
    }
  }

  AnswersPtr answers_;
  Framing framing_;
  bool inTime_;
};

}  // namespace

FigurePtr caseFigure(const supervised::Answers& answers, int index) {
  constexpr int mostChannels = 14;
  const data::Cases& cases = *answers.cases;
  const std::span<const float> values = cases.series(index);
  const auto nameOf = [&](int channel) { return QString::fromStdString(answers.schema.channels.at(channel).name); };
  ChartData chart{
      .title = QString::fromStdString(cases.nameOf(index)), .xLabel = QObject::tr("step"), .fromZero = false};
  if (cases.length(index) == 1) {
    chart = {.title = chart.title,
             .xLabel = QObject::tr("column"),
             .yLabel = QObject::tr("deviations from the mean"),
             .series = {{QObject::tr("deviations")}},
             .bars = true};
    for (int channel = 0; channel < cases.channels; ++channel) {
      const data::Schema::Channel& column = answers.schema.channels.at(channel);
      if (!column.words.empty() || std::isnan(values[channel])) continue;
      chart.categories << nameOf(channel);
      chart.series[0].y.push_back((cases.origin(channel) + values[channel] - column.mean) / column.deviation);
    }
    return std::make_shared<Chart>(std::move(chart));
  }
  for (int channel = 0; channel < std::min(cases.channels, mostChannels); ++channel) {
    Series& series = chart.series.emplace_back(Series{nameOf(channel), hueAt(channel)});
    for (int64_t step = 0; step < cases.length(index); ++step) {
      if (std::isnan(values[step * cases.channels + channel])) continue;
      series.x.push_back(static_cast<double>(step));
      series.y.push_back(cases.origin(channel) + values[step * cases.channels + channel]);
    }
  }
  return std::make_shared<Chart>(std::move(chart));
}

FigurePtr answersFigure(const AnswersPtr& answers) {
  if (answers->cases->count() == 0) return nullptr;
  if (answers->areClasses()) return std::make_shared<LabelStrips>(answers, Framing());
  ChartData chart{
      .title = QObject::tr("Case by case"),
      .xLabel = QObject::tr("case"),
      .yLabel = QString::fromStdString(answers->schema.target),
      .series = {{QObject::tr("true"), Hue::Blue}, {QObject::tr("predicted"), Hue::Orange, answers->predicted}},
      .fromZero = false,
      .firstX = 1};
  for (size_t index = 0; index < answers->truth.size(); ++index) {
    if (std::isnan(answers->truth[index])) continue;
    chart.series[0].x.push_back(static_cast<double>(index + 1));
    chart.series[0].y.push_back(answers->truth[index]);
  }
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace kiln::ui
