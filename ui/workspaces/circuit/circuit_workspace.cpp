#include "ui/workspaces/circuit/circuit_workspace.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include "engine/models/model_file.h"
#include "ui/figures/world_figure.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/world_view.h"
#include "ui/workspaces/circuit/proof_panel.h"
#include "ui/workspaces/circuit/schematic_view.h"

namespace kiln::ui {

CircuitWorkspace::CircuitWorkspace(const RunController& run, PlayController& play)
    : run_(run),
      play_(play),
      schematic_(new SchematicView),
      counts_(new Tile("gateCounts")),
      progress_(named(new QProgressBar, "shrinkProgress")),
      inputs_(nullptr),
      world_(new WorldView(play, "circuitWorld")),
      proof_(new ProofPanel(play)),
      needed_(named(new QCheckBox(tr("Needed only")), "neededOnly")),
      cones_(new ConeList),
      export_(named(primary(button(tr("Export circuit…"), this, [this] { Q_EMIT exportAsked(); })), "exportCircuit")),
      drawer_([this](const Drawn& drawn) { take(drawn); },
              [this](const std::string& failure) { take({.refusal = sentence(failure)}); }),
      arranger_([this](std::shared_ptr<const SchematicLayout> layout) {
        const bool isAnother = !layout || !layout_ || layout->cone != layout_->cone;
        layout_ = std::move(layout);
        showValues();
        if (isAnother) schematic_->fit();
      }) {
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);
  progress_->setAccessibleName(tr("Time used for shrinking"));
  shrinking_ = card(column({styledLabel("heading", tr("Shrinking the circuit…")), progress_,
                            row({{styledLabel("muted", tr("It gives up after %1 s.").arg(Effort().seconds)), 1},
                                 named(button(tr("Cancel"), this, [this] { drawer_.cancel(); }), "cancelShrinking")})},
                           4));
  // Most circuits are done before the first tick, and then nothing flickers.
  progressTimer_.setInterval(300);
  connect(&progressTimer_, &QTimer::timeout, this, [this] {
    progress_->setValue(qRound(100 * timeUsed_->load()));
    shrinking_->show();
  });
  auto* grid = new QGridLayout;
  grid->setSpacing(2);
  for (int at = 0; at < neighbourhood; ++at) {
    QLabel* cell = reads_.at(at) = named(styledLabel("cell"), QString("reads%1").arg(at));
    cell->setAlignment(Qt::AlignCenter);
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    cell->setFixedHeight(24);
    cell->setWordWrap(false);
    grid->addWidget(cell, at / 3, at % 3);
  }
  inputs_ = card(column({styledLabel("heading", tr("Channels read from the 3×3")), grid}, 4));
  world_->setTool(WorldView::Tool::Probe);
  world_->setFooter(row(
      {button(tr("Step"), this, [this] { play_.send([](automata::Playground& playground) { playground.advance(); }); }),
       {styledLabel("muted", tr("Click a cell to light its wires.")), 1}}));
  needed_->setChecked(true);
  needed_->setToolTip(tr("Leave out the gates that can never affect what is scored."));
  world_->setFixedHeight(220);
  const auto zoomer = [this](const QString& sign, const QString& name, double factor) {
    QPushButton* made = button(sign, this, [this, factor] { schematic_->zoom(factor, schematic_->body().center()); });
    made->setAccessibleName(name);
    return made;
  };
  schematic_->setFooter(row({zoomer("−", tr("Zoom out"), 0.5), zoomer("+", tr("Zoom in"), 2),
                             button(tr("Fit"), this, [this] { schematic_->fit(); }), needed_, stretch, export_},
                            6));
  QWidget* side = scrolled(widgetOf(column({shrinking_, counts_, world_, proof_, inputs_, stretch})));
  side->setFixedWidth(264);
  QFrame* overview = card(
      column({styledLabel("heading", tr("Outputs")), styledLabel("small", tr("with their gates")), {cones_, 1}}, 2));
  overview->setFixedWidth(160);
  overview->layout()->setContentsMargins(10, 9, 3, 6);
  fillPage(this, row({side, {schematic_, 1}, overview}));
  connect(cones_, &QListWidget::currentRowChanged, this, &CircuitWorkspace::layOut);
  setFocusProxy(schematic_);
  connect(&play, &PlayController::changed, this, &CircuitWorkspace::refresh);
  connect(&run, &RunController::progressed, this, &CircuitWorkspace::refresh);
  connect(needed_, &QCheckBox::toggled, this, &CircuitWorkspace::refresh);
  connect(proof_, &ProofPanel::playAsked, this, &CircuitWorkspace::playAsked);
  take({});
}

bool CircuitWorkspace::neededOnly() const { return needed_->isChecked(); }

void CircuitWorkspace::showEvent(QShowEvent* /*event*/) { refresh(); }

void CircuitWorkspace::refresh() {
  world_->showChannel(play_.world() && !play_.world()->rule->palette.empty() ? WorldFigure::colour : 0);
  // While one is being drawn, a newer rule waits, or a live run would keep every result from being shown.
  if (!isVisible() || drawer_.busy()) return;
  const bool network = run_.state() != RunController::State::None && run_.experiment().learnsFromData();
  for (QWidget* part : std::initializer_list<QWidget*>{inputs_, world_, proof_, needed_}) part->setVisible(!network);
  const std::pair wanted(run_.snapshot().model, neededOnly());
  if (wanted == asked_) {
    showValues();
    return;
  }
  asked_ = wanted;
  *timeUsed_ = 0;
  progressTimer_.start();
  drawer_.requestStoppable(
      [wanted, timeUsed = timeUsed_, open = play_.openCpu()](const std::stop_token& stop) -> Drawn {
        if (!wanted.first) return {};
        Device cpu = open();
        const Effort effort{.stop = stop, .progress = [&](double share) { *timeUsed = share; }};
        try {
          const auto circuit = std::make_shared<const Circuit>(circuitIn(*wanted.first, cpu, wanted.second, effort));
          return {circuit, ConeList::conesOf(*circuit)};
        } catch (const InputError& error) {
          return {.refusal = sentence("this model " + error.problems().front().message)};
        }
      });
}

void CircuitWorkspace::showCounts(const Drawn& drawn) {
  if (!drawn.circuit) {
    counts_->set(tr("No circuit"), drawn.refusal);
    return;
  }
  const Circuit& circuit = *drawn.circuit;
  QStringList facts{
      tr("%1 of the model's %2 are active.").arg(shortNumber(circuit.activeGates), shortNumber(circuit.totalGates))};
  facts << (circuit.isShrunk ? tr("The needed ones can affect the result, and are proved to do the same.")
                             : tr("Shrinking was cut short, so fewer may be needed."));
  if (circuit.rule && circuit.rule->mending.gates > 0) facts << sentence("it is " + circuit.rule->mending.text());
  counts_->set(tr("%1 needed").arg(gateCount(circuit.neededGates)), facts.join(' '));
}

void CircuitWorkspace::take(const Drawn& drawn) {
  progressTimer_.stop();
  shrinking_->hide();
  circuit_ = drawn.circuit;
  export_->setEnabled(circuit_ != nullptr);
  cones_->list(circuit_.get(), drawn.cones);
  cones_->parentWidget()->setVisible(!drawn.cones.empty());
  showCounts(drawn);
  const Circuit* circuit = drawn.circuit.get();
  const std::vector<bool> read = circuit && circuit->rule ? circuit->netlist.readNodes() : std::vector<bool>();
  for (int at = 0; at < neighbourhood; ++at) {
    QStringList channels;
    for (int channel = 0; !read.empty() && channel < circuit->netlist.channels; ++channel) {
      if (read[Netlist::input(channel, at) / 2]) channels << QString::number(channel);
    }
    reads_.at(at)->setText(channels.join(' ').size() > 11 ? tr("%1 of them").arg(channels.size()) : channels.join(' '));
    reads_.at(at)->setToolTip(channels.join(", "));
  }
  layOut();
  refresh();
}

void CircuitWorkspace::layOut() {
  schematic_->setHint(circuit_ ? tr("It is too large to draw, but can be exported.")
                               : tr("Train a logic automaton or network, or open one, to see its circuit."));
  arranger_.request([circuit = circuit_, cone = cones_->chosen()]() -> std::shared_ptr<const SchematicLayout> {
    constexpr size_t mostDrawnGates = 50'000;
    if (!circuit || (cone ? circuit->coneOf(*cone).size() : circuit->netlist.gates.size()) > mostDrawnGates)
      return nullptr;
    return std::make_shared<SchematicLayout>(circuit, cone);
  });
}

void CircuitWorkspace::showValues() {
  std::vector<uint64_t> values;
  const automata::World* world = play_.world().get();
  if (const auto cell = play_.probedCell();
      cell && layout_ && layout_->circuit->rule && layout_->circuit->netlist.channels == world->state.channels()) {
    values.push_back(0);
    for (int input = 0; input < layout_->circuit->inputCount(); ++input) {
      const int from =
          world->setup.grid.neighbour(cell->y() * world->setup.grid.width + cell->x(), input % neighbourhood);
      values.push_back(from >= 0 && world->state.bits().get(input / neighbourhood, from) ? ~uint64_t{0} : 0);
    }
    values = layout_->circuit->netlist.evaluate(std::move(values));
  }
  schematic_->showCircuit(layout_, std::move(values));
}

}  // namespace kiln::ui
