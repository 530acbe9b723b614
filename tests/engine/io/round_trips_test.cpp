#include <cmath>

#include "engine/base/numbers.h"
#include "engine/base/random.h"
#include "engine/experiment/experiment.h"
#include "engine/io/idx.h"
#include "engine/io/npy.h"
#include "engine/io/safetensors.h"
#include "engine/io/tables/table.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

QString oneOf(const QStringList& choices, Random& random) { return choices[random.below(countOf(choices))]; }

StoredTensor randomTensor(const std::string& dtype, Random& random) {
  StoredTensor tensor{dtype, Shape(1 + random.below(4)), {}};
  int64_t bytes = StoredTensor::elementBytes(dtype);
  for (int64_t& size : tensor.shape) {
    size = 1 + random.below(5);
    bytes *= size;
  }
  for (int64_t at = 0; at < bytes; ++at) tensor.bytes += static_cast<char>(random.bits());
  return tensor;
}

bool areSame(const StoredTensor& a, const StoredTensor& b) {
  return a.dtype == b.dtype && a.shape == b.shape && a.bytes == b.bytes;
}

/// Random numbers, in one of the layouts that programs save.
struct SavedTable {
  explicit SavedTable(Random& random) : columns(2 + random.below(4)) {
    const QString separator = oneOf({",", ";", "\t", "|"}, random);
    const QString quote = oneOf({"", "", "\""}, random);
    const QString decimal = separator == "," && quote.isEmpty() ? "." : oneOf({".", ","}, random);
    const QString end = oneOf({"\n", "\r\n", "\r"}, random);
    const int digits = 1 + random.below(5);
    const auto addRow = [&](const QStringList& cells) {
      text += quote + cells.join(quote + separator + quote) + quote + end;
    };
    text = oneOf({"", "", "Bench 4" + end, "Readings" + end + end}, random);
    addRow(QStringList{"load", "strain", "flow", "level", "drift"}.mid(0, countOf(columns)));
    for (int rows = 12 + random.below(40); rows > 0; --rows) {
      QStringList cells;
      for (std::vector<double>& column : columns) {
        const QString number = QString::number(random.uniform(-2, 2) * std::pow(10, random.below(4)), 'f', digits);
        const bool isGap = !cells.isEmpty() && random.below(25) == 0;
        column.push_back(isGap ? NAN : number.toDouble());
        cells << (isGap ? oneOf({"", "NA", "NaN"}, random) : QString(number).replace(".", decimal));
      }
      addRow(cells);
      if (random.below(30) == 0) text += end;
    }
  }

  std::vector<std::vector<double>> columns;
  QString text;
};

FieldValue randomValue(const Field& field, Random& random) {
  const double between = field.low + (field.high - field.low) * std::pow(random.uniform(), 4);
  switch (field.kind) {
    case Field::Kind::Flag: return random.below(2) == 0;
    case Field::Kind::Integer: return static_cast<int64_t>(between);
    case Field::Kind::Real: return between;
    case Field::Kind::Integers: return std::vector<int>(1 + random.below(4), static_cast<int>(between));
    default: return field.get();
  }
}

}  // namespace

class RoundTripsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aTableReadsAsItWasWrittenInAnyLayout() {
    for (uint32_t seed = 0; seed < 1000; ++seed) {
      Random random(seed);
      const SavedTable saved(random);
      const auto failure = [&](const QString& why) {
        return why + " in\n" + QString(saved.text).replace('\r', "<CR>\n");
      };
      tables::Table table;
      const QString refusal = messageOf([&] { table = tables::Table::parse(saved.text.toStdString(), "a.csv"); });
      QVERIFY2(refusal.isEmpty(), qPrintable(failure(refusal)));
      QVERIFY2(table.columns.size() == saved.columns.size(), qPrintable(failure("other columns")));
      QCOMPARE(table.columns[1].name, "strain");
      for (size_t column = 0; column < saved.columns.size(); ++column) {
        const auto areEqual = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
        QVERIFY2(!table.columns[column].fault, qPrintable(failure("a fault")));
        QVERIFY2(std::ranges::equal(table.columns[column].numbers.all(), saved.columns[column], areEqual),
                 qPrintable(failure("other numbers")));
      }
    }
  }

  void aGapDoesNotMakeADecimalCommaTheSeparator() {
    const auto columnsOf = [](const std::string& text) { return tables::Table::parse(text, "a.csv").columns; };
    QCOMPARE(columnsOf("x\ty\n1,5\t2,5\n3,5\t\n4,5\t\n5,5\t\n")[0].numbers.all(), (std::vector{1.5, 3.5, 4.5, 5.5}));
    QCOMPARE(columnsOf("id,tags,y\n7,1;2,0.5\n9,3;4,1.5\n")[2].numbers.all(), (std::vector{0.5, 1.5}));
  }

  void tensorsComeBackFromEveryFormat() {
    const Path folder = scratchFolder();
    for (uint32_t seed = 0; seed < 200; ++seed) {
      Random random(seed);
      const StoredTensor tensor = randomTensor(oneOf({"F32", "I32", "U8"}, random).toStdString(), random);
      replaceFile(folder / "a.npy", encodeNpy(tensor), Durability::Cached);
      QVERIFY(areSame(readNpy(folder / "a.npy"), tensor));

      TensorFile file;
      const std::string name = oneOf({"w", "a \"b\"", "größe\\", "two\nlines"}, random).toStdString();
      file.tensors[name] = tensor;
      file.metadata["note"] = name;
      const TensorFile back = TensorFile::decode(file.encode(), "a.safetensors");
      QVERIFY(areSame(back.tensors.at(name), tensor));
      QCOMPARE(back.text("note"), name);

      const StoredTensor bytes = randomTensor("U8", random);
      const std::vector<uint8_t> values(bytes.bytes.begin(), bytes.bytes.end());
      replaceFile(folder / "a", idxOf({bytes.shape.begin(), bytes.shape.end()}, values), Durability::Cached);
      QVERIFY(areSame(readIdx(folder / "a", 1000), bytes));
    }
  }

  void anySettingsComeBackFromTheirFile() {
    const Path file = scratchFolder() / "a.toml";
    Random random(1);
    for (const Experiment& kind : everyKindOfExperiment()) {
      for (int round = 0; round < 30; ++round) {
        Experiment experiment = kind;
        experiment.name = oneOf({"a \"b\"", "größe\\", "'''", "# [task]"}, random).toStdString();
        for (const Field& field : describe(experiment)) {
          if (field.applies) QVERIFY2(!field.assign(randomValue(field, random)), field.about.key.c_str());
        }
        trackAutomaticKeys(kind, experiment);
        replaceFile(file, toToml(experiment, file.parent_path()), Durability::Cached);
        Experiment back = loadExperiment(file, {}, false);
        const Fields read = describe(back);
        for (const Field& field : describe(experiment)) {
          if (field.applies) QVERIFY2(findField(read, field.about.key)->get() == field.get(), field.about.key.c_str());
        }
      }
    }
  }
};

KILN_SUITE(RoundTripsTest);

}  // namespace kiln::test

#include "round_trips_test.moc"
