#include "ui/gates/gate_picker.h"

#include <QComboBox>
#include <QKeyEvent>

#include "ui/widgets/widgets.h"

namespace kiln::ui {

GatePicker::GatePicker()
    : FigureView("gateMap", tr("Gates"), tr("Train an experiment or open a run to see its gates.")),
      mode_(named(new QComboBox, "gateMode")) {
  mode_->addItems({tr("Operation"), tr("Confidence"), tr("Gradient")});
  mode_->setAccessibleName(tr("Colour by"));
  addToHeader(labelled(mode_));
  connect(mode_, &QComboBox::currentIndexChanged, this, &GatePicker::refresh);
}

void GatePicker::showProbes(std::shared_ptr<const GateProbe> gates, std::shared_ptr<const GradientProbe> gradients,
                            const GateProbe* first) {
  gates_ = std::move(gates);
  gradients_ = std::move(gradients);
  isPicked_ = isPicked_ && gates_ && selected_ < gates_->gates();
  if (!isPicked_) selected_ = gates_ ? std::optional(gates_->mostChanged(first)) : std::nullopt;
  refresh();
}

void GatePicker::refresh() {
  setFigure(gates_ ? std::make_shared<GateMap>(gates_, static_cast<GateMap::Mode>(mode_->currentIndex()), gradients_,
                                               selected_)
                   : nullptr);
}

void GatePicker::pick(int gate) {
  selected_ = std::clamp(gate, 0, gates_->gates() - 1);
  isPicked_ = true;
  refresh();
  Q_EMIT picked();
}

void GatePicker::mousePressEvent(QMouseEvent* event) {
  if (const std::optional<int> gate = map() ? map()->gateAt(body(), event->position()) : std::nullopt) pick(*gate);
}

void GatePicker::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (!selected_ || key < Qt::Key_Left || key > Qt::Key_Down) {
    FigureView::keyPressEvent(event);
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    pick(*selected_ + (key == Qt::Key_Left ? -1 : 1));
  } else {
    const std::vector<GateGraph::Layer> layers = gates_->graph.layers;
    const GatePlace place(gates_->graph, *selected_);
    const GateGraph::Layer& next =
        layers[std::clamp<ptrdiff_t>(place.layer + (key == Qt::Key_Up ? -1 : 1), 0, std::ssize(layers) - 1)];
    pick(next.firstGate + static_cast<int>(int64_t{place.index} * next.gates / layers[place.layer].gates));
  }
}

}  // namespace kiln::ui
