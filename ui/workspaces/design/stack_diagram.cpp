#include "ui/workspaces/design/stack_diagram.h"

#include <QObject>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {

using Kind = network::Layer::Kind;

std::optional<std::vector<network::Layer>> layersOf(const Experiment& experiment) {
  try {
    return network::parseLayers(experiment.network.layers);
  } catch (const InputError&) {
    return std::nullopt;  // The review says why.
  }
}

StackDiagram::StackDiagram(const Experiment& experiment, const Review& review, int selected)
    : Figure(QObject::tr("Model")), selected_(selected) {
  const bool linoss = experiment.kind == ModelKind::Linoss;
  const data::Schema* schema = review.data ? &review.data->schema : nullptr;
  const int64_t inputs = schema ? int64_t{schema->features()} * (linoss ? 1 : schema->length) : 1;
  const bool bits = !linoss && experiment.network.encoding != data::Encoding::Scaled;
  blocks_.push_back({QObject::tr("Inputs"),
                     !schema  ? ""
                     : linoss ? QObject::tr("%1 × %2 steps").arg(inputs).arg(schema->length)
                     : bits   ? QObject::tr("%1 bits").arg(inputs)
                              : QString::number(inputs),
                     inputs,
                     {}});
  if (linoss) {
    const linoss::Settings& model = experiment.linoss;
    blocks_.push_back({QObject::tr("Encoder"), QObject::tr("%1 wide").arg(model.hidden), model.hidden, Hue::Blue});
    for (int block = 1; block <= model.blocks; ++block)
      blocks_.push_back({QObject::tr("Block %1").arg(block), QObject::tr("%1 oscillators").arg(model.oscillators),
                         model.oscillators, Hue::Orange});
  } else {
    addLayers(experiment, review);
  }
  const bool summed = !linoss && blocks_.back().hue == Hue::Purple;
  const QString outputs = !schema                                ? ""
                          : schema->goal == data::Goal::Classify ? QObject::tr("%1 classes").arg(schema->outputs())
                                                                 : QString::number(schema->outputs());
  blocks_.push_back(
      {summed ? QObject::tr("Outputs") : QObject::tr("Linear head"), outputs, schema ? schema->outputs() : 1, {}});
}

void StackDiagram::addLayers(const Experiment& experiment, const Review& review) {
  for (const network::Layer& layer : layersOf(experiment).value_or(std::vector<network::Layer>())) {
    const int index = countOf(blocks_) - 1;
    const int64_t outputs = review.data ? review.data->schema.outputs() : 1;
    const int64_t width = layer.form().whole             ? std::lround(layer.number)
                          : layer.kind == Kind::GroupSum ? outputs
                                                         : blocks_.back().width;
    blocks_.push_back(
        {layer.form().label,
         layer.form().number ? (layer.kind == Kind::GroupSum ? "÷ " : "") + shortNumber(layer.number) : "", width,
         layer.kind == Kind::Linear     ? Hue::Blue
         : layer.kind == Kind::Logic    ? Hue::Orange
         : layer.kind == Kind::GroupSum ? Hue::Purple
                                        : Hue::Green,
         std::ranges::any_of(review.problems, [&](const Problem& problem) { return problem.item == index; })});
  }
}

QRectF StackDiagram::placeOf(const QRectF& body, int block) const {
  const double width = std::min(body.width() / countOf(blocks_), 130.0);
  return {body.center().x() + (block + 1 - countOf(blocks_) / 2.0) * width, body.top(), width, body.height()};
}

std::optional<int> StackDiagram::blockAt(const QRectF& body, double x) const {
  const QRectF first = placeOf(body, 0);
  const auto block = static_cast<int>(std::floor((x - first.left()) / first.width()));
  return block >= 0 && block < countOf(blocks_) - 2 ? std::optional(block) : std::nullopt;
}

void StackDiagram::paintBody(const Canvas& canvas, const QRectF& body) const {
  QPainter& painter = canvas.painter;
  const auto size = [](int64_t width) { return std::log2(2.0 * static_cast<double>(width)); };
  const double largest = size(std::ranges::max(blocks_, {}, &Block::width).width);
  const double room = body.height() - 44;
  const double middle = body.top() + 4 + room / 2;
  painter.setPen(QPen(canvas.colours.line, 2));
  painter.drawLine(QPointF(placeOf(body, -1).center().x(), middle),
                   QPointF(placeOf(body, countOf(blocks_) - 2).center().x(), middle));
  for (int i = 0; i < countOf(blocks_); ++i) {
    const Block& block = blocks_[i];
    const QRectF place = placeOf(body, i - 1);
    const double width = place.width() * (block.hue == Hue::Green ? 0.12 : 0.4);
    const double height = room * size(block.width) / largest;
    const QRectF shape(place.center().x() - width / 2, middle - height / 2, width, height);
    painter.setPen(Qt::NoPen);
    painter.setBrush(block.faulty ? canvas.colours.danger
                     : block.hue  ? colourOf(*block.hue, canvas.colours)
                                  : canvas.colours.muted);
    painter.drawRoundedRect(shape, 3, 3);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(canvas.colours.text, 1.5));
    if (i - 1 == selected_) painter.drawRoundedRect(shape.adjusted(-3, -3, 3, 3), 5, 5);
    canvas.text({place.left(), place.bottom() - 32, place.width(), 16}, Qt::AlignCenter, block.name,
                canvas.colours.text, 11, i - 1 == selected_);
    canvas.text({place.left(), place.bottom() - 16, place.width(), 16}, Qt::AlignCenter, block.detail,
                canvas.colours.muted, 10);
  }
}

std::string StackDiagram::csv() const {
  std::string text = "block,detail,width\n";
  for (const Block& block : blocks_)
    text += csvCell(block.name.toStdString()) + "," + csvCell(block.detail.toStdString()) + "," +
            std::to_string(block.width) + "\n";
  return text;
}

}  // namespace kiln::ui
