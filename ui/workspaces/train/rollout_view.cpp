#include "ui/workspaces/train/rollout_view.h"

#include <QCheckBox>
#include <QSlider>
#include <QToolButton>

#include "engine/base/numbers.h"
#include "ui/figures/grid_figure.h"
#include "ui/plots/text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

RolloutView::RolloutView()
    : FigureView("grids", tr("Rollout"), tr("A run shows here what its automaton does, beside the target.")),
      loop_(named(
          iconButton(Symbol::Pause, tr("Loop, or stop looping"), this, [this] { setLooping(!timer_.isActive()); }),
          "loop")),
      step_(named(new QSlider(Qt::Horizontal), "step")),
      soft_(named(new QCheckBox(tr("Soft")), "showSoft")) {
  step_->setAccessibleName(tr("Rollout step"));
  step_->setRange(0, 0);
  soft_->setToolTip(tr("Show the automaton as it is trained, with each gate a blend, in place of the hard circuit."));
  setFooter(row({loop_, {step_, 1}, soft_}));
  connect(step_, &QSlider::valueChanged, this, [this] { setLooping(false); });
  connect(soft_, &QCheckBox::toggled, this, &RolloutView::refresh);
  connect(&timer_, &QTimer::timeout, this, &RolloutView::tick);
}

void RolloutView::showProbe(std::shared_ptr<const automata::RolloutProbe> probe, const QString& model, bool training) {
  if (const int interval = training ? 125 : 50; timer_.interval() != interval) timer_.setInterval(interval);
  for (QWidget* control : std::initializer_list<QWidget*>{loop_, step_})
    control->setVisible(probe && probe->steps() > 1);
  soft_->setVisible(probe && probe->soft);
  if (probe == probe_) return;
  const bool isAnother = probe && (!probe_ || probe->steps() != probe_->steps());
  probe_ = std::move(probe);
  model_ = model;
  if (!isAnother) {
    refresh();
    return;
  }
  const QSignalBlocker blocker(step_);
  step_->setMaximum(probe_->steps());
  step_->setValue(probe_->steps());
  rested_ = 0;
  setLooping(probe_->steps() > 1);
}

void RolloutView::setLooping(bool looping) {
  looping ? timer_.start() : timer_.stop();
  loop_->setIcon(iconOf(looping ? Symbol::Pause : Symbol::Play));
  refresh();
}

void RolloutView::tick() {
  constexpr int growingMilliseconds = 2000;
  constexpr int restingMilliseconds = 1500;
  if (!probe_ || !isVisible()) return;
  const bool isAtEnd = step_->value() == step_->maximum();
  rested_ = isAtEnd ? rested_ + timer_.interval() : 0;
  if (isAtEnd && rested_ < restingMilliseconds) return;
  const QSignalBlocker blocker(step_);
  step_->setValue(isAtEnd ? 0
                          : step_->value() + static_cast<int>(ceilDiv(int64_t{step_->maximum()} * timer_.interval(),
                                                                      growingMilliseconds)));
  refresh();
}

void RolloutView::refresh() {
  if (!probe_) {
    setFigure(nullptr);
    return;
  }
  const bool soft = soft_->isChecked() && probe_->soft;
  const int judged = timer_.isActive() ? step_->maximum() : step_->value();
  automata::CellErrors errors(probe_->frame(judged, soft), probe_->target, probe_->palette.ground.has_value());
  std::vector<GridFigure::Panel> panels;
  if (probe_->isExample || probe_->steps() == 1)
    panels.push_back({tr("Start"), probe_->frame(0, false), {}, probe_->palette});
  panels.push_back({tr("Target"), probe_->target, {}, probe_->palette});
  panels.push_back({soft ? tr("Now, soft") : tr("Now"), probe_->frame(step_->value(), soft),
                    tr("step %1 of %2").arg(step_->value()).arg(step_->maximum()), probe_->palette});
  const QString count =
      errors.wrong == 1 ? tr("1 cell wrong") : tr("%1 cells wrong").arg(shortNumber(static_cast<double>(errors.wrong)));
  panels.push_back({probe_->steps() == 1 ? tr("Difference") : tr("Difference at step %1").arg(judged),
                    std::move(errors.shares),
                    count,
                    {},
                    Look::Errors});
  setFigure(std::make_shared<GridFigure>(sentence(model_.toStdString()).chopped(1), std::move(panels)));
}

}  // namespace kiln::ui
