#include "ui/workspaces/start/living_picture.h"

#include <QMouseEvent>

#include "engine/automata/showing.h"
#include "engine/base/system.h"
#include "engine/runs/stored_model.h"
#include "ui/plots/cell_image.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr int shownCells = 50;

}  // namespace

LivingPicture::LivingPicture(const Devices& devices)
    : play_(devices),
      reader_([this](const PlayController::Probe& probe) { play_.setRule(probe, {}, false); },
              [this](const std::string& failure) {
                failure_ = sentence(failure);
                update();
              }) {
  setObjectName("livingPicture");
  setAccessibleName(tr("A living picture. Space takes a bite out of it."));
  setFocusPolicy(Qt::TabFocus);
  setMouseTracking(true);
  setCursor(Qt::CrossCursor);
  idle_.setInterval(4000);
  connect(&idle_, &QTimer::timeout, this, &LivingPicture::bite);
  connect(&play_, &PlayController::changed, this, qOverload<>(&QWidget::update));
  reader_.request([open = play_.openCpu()] {
    const Path file = dataFolder() / "resources" / "gallery" / "toadstool.safetensors";
    return readStoredModel(file, open()).snapshot.find<automata::AutomatonProbe>();
  });
}

void LivingPicture::showEvent(QShowEvent* /*event*/) {
  play_.setWatched(this, true);
  idle_.start();
}

void LivingPicture::hideEvent(QHideEvent* /*event*/) {
  play_.setWatched(this, false);
  idle_.stop();
}

QRect LivingPicture::place() const {
  const int side = std::min(width(), height()) - 12;
  return {(width() - side) / 2, (height() - side) / 2, side, side};
}

// One that was scratched past healing grows again.
void LivingPicture::bite() {
  constexpr int ruined = 60;
  if (!play_.world()) return;
  if (play_.world()->wrongCells().value_or(0) > ruined) {
    play_.reset();
    return;
  }
  play_.send([](automata::Playground& playground) {
    Random random(playground.world().step);
    biteOff(playground, random);
  });
}

void LivingPicture::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  Colours colours = Colours::current();
  colours.panel = Qt::white;  // The picture's ground.
  paintCard(painter, rect(), colours);
  if (hasFocus()) paintCard(painter, rect(), colours, true);
  if (play_.world()) painter.drawImage(place(), cellImage(play_.world()->shown(shownCells)));
  painter.setPen(Colours::paper().danger);
  painter.drawText(place(), Qt::AlignCenter | Qt::TextWordWrap, failure_);
}

void LivingPicture::mouseMoveEvent(QMouseEvent* event) {
  if (!play_.world()) return;
  idle_.start();
  const QPoint offset = (event->pos() - place().center()) * shownCells / place().width();
  const int side = event->buttons() == Qt::NoButton ? 5 : 9;
  play_.send([offset, side](automata::Playground& playground) {
    const Grid& grid = playground.world().setup.grid;
    playground.brush(automata::Brush::Erase, grid.width / 2 + offset.x() - side / 2,
                     grid.height / 2 + offset.y() - side / 2, side, side);
  });
}

void LivingPicture::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void LivingPicture::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Space)
    bite();
  else
    QWidget::keyPressEvent(event);
}

}  // namespace kiln::ui
