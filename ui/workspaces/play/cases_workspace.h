#pragma once

#include "ui/figures/case_figures.h"
#include "ui/widgets/text_table.h"
#include "ui/workspaces/links.h"
#include "ui/workspaces/run_workspace.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace kiln::ui {

class FigureView;
class PadPanel;

/// Play, for a model of data: its cases with truth and prediction, and its answers for any other file.
class CasesWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  CasesWorkspace(RunController& run, std::function<Device()> openCpu, const Links& links);

  void showConfusion(const std::string& part, supervised::Answers::Confusion confusion);
  void applyTo(const QString& file);
  [[nodiscard]] bool takesPictures() const;

 private:
  using Confusion = supervised::Answers::Confusion;

  /// Answers, with all the ways to list them.
  struct Sheet {
    AnswersPtr answers;
    std::shared_ptr<const supervised::Predictions> predictions{};  ///< If they are for a file.
    std::vector<int> wrong{};
    std::map<Confusion, std::vector<int>> confusions{};
  };

  static Sheet sheetOf(AnswersPtr answers, std::shared_ptr<const supervised::Predictions> predictions);

  void refresh() override;
  void listSources();
  void take(Sheet sheet);
  void listCases();
  void showCase();
  /// The page of the listed pictures that a row is on.
  void showPictures(size_t row);
  void selectPictureAt(QPointF at);
  void showError(const std::string& message);
  void save();

  std::function<Device()> openCpu_;
  QComboBox* source_;
  QComboBox* filter_;
  QLabel* summary_;
  QLabel* notes_;
  QPushButton* save_;
  TextTable* table_;
  FigureView* case_;
  FigureView* overview_;
  PadPanel* pad_;
  QString file_;
  QString wantedSource_;
  std::optional<Confusion> wantedConfusion_;
  QString asked_;  // The source and the model of the sheet.
  Sheet sheet_;
  std::vector<int> listed_;
  Background<Sheet> reader_;
  Background<QString> writer_;
};

}  // namespace kiln::ui
