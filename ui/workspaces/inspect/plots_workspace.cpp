#include "ui/workspaces/inspect/plots_workspace.h"

#include <algorithm>

#include "engine/models/linoss/oscillator_probe.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/scatter.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using linoss::OscillatorProbe;

OscillatorsWorkspace::OscillatorsWorkspace(RunController& run)
    : RunWorkspace(run, {OscillatorProbe::name}),
      disc_(new FigureView("eigenvalues", tr("Eigenvalues"),
                           tr("Train an experiment or open a run to see its oscillators."))),
      halfLives_(new FigureView("halfLives", tr("Frequency and half-life"), tr("Needs a run."))),
      response_(new FigureView("response", tr("Frequency response"), tr("Needs a run."))) {
  fillPage(this, column({{row({{disc_, 2}, {halfLives_, 3}}), 4}, {response_, 3}}));
}

void OscillatorsWorkspace::refresh() {
  const auto probe = run().snapshot().find<OscillatorProbe>();
  if (!probe) {
    for (FigureView* view : {disc_, halfLives_, response_}) view->setFigure(nullptr);
    return;
  }
  const double rate = probe->rate > 0 ? probe->rate : 1;
  const QString frequency = probe->rate > 0 ? tr("frequency (Hz)") : tr("frequency (cycles a step)");
  std::vector<double> frequencies = probe->frequencies;
  for (double& value : frequencies) value *= rate;
  Scatter::Data disc{tr("Eigenvalues on the unit disc"), tr("real"), tr("imaginary"), {}, Scatter::Guide::UnitCircle};
  Scatter::Data lives{
      halfLives_->accessibleName(), frequency, probe->rate > 0 ? tr("half-life (s)") : tr("half-life (steps)"), {},
      Scatter::Guide::None,         true};
  ChartData response{.title = tr("Frequency response, over the data's spectrum"),
                     .xLabel = frequency,
                     .yLabel = tr("gain, or amplitude"),
                     .logY = true,
                     .wholeX = false};
  int lasting = 0;
  for (const OscillatorProbe::Block& block : probe->blocks) {
    const Series named{tr("block %1").arg(disc.series.size() + 1), hueAt(disc.series.size())};
    Series& roots = disc.series.emplace_back(named);
    Series& life = lives.series.emplace_back(named);
    for (const std::complex<double> root : block.eigenvalues) {
      roots.x.insert(roots.x.end(), 2, root.real());
      roots.y.insert(roots.y.end(), {root.imag(), -root.imag()});
      life.x.push_back(linoss::frequencyOf(root) * rate);
      // One that never fades is drawn at the top, so that its frequency still shows.
      constexpr double longest = 1e6;
      life.y.push_back(std::min(linoss::halfLifeOf(root), longest) / rate);
      lasting += int{linoss::halfLifeOf(root) >= longest};
    }
    response.series.push_back({named.name, named.hue, block.response, frequencies});
  }
  if (lasting > 0) lives.title += tr(" (%1 at the top never fade)").arg(lasting);
  response.series.push_back({tr("data"), hueAt(response.series.size()), probe->dataAmplitude, frequencies});
  disc_->setFigure(std::make_shared<Scatter>(std::move(disc)));
  halfLives_->setFigure(std::make_shared<Scatter>(std::move(lives)));
  response_->setFigure(std::make_shared<Chart>(std::move(response)));
}

}  // namespace kiln::ui
