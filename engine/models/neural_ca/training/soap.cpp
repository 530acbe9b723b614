#include "engine/models/neural_ca/training/soap.h"

#include <Eigen/Eigenvalues>

namespace kiln::neural_ca {
namespace {

Array identityMatrix(int64_t size) {
  Array matrix({DType::F32, {size, size}});
  for (int64_t i = 0; i < size; ++i) matrix.floats()[i * size + i] = 1;
  return matrix;
}

Tensor blended(const Tensor& average, const Tensor& value, double memory) {
  return memory * average + (1 - memory) * value;
}

}  // namespace

Soap::Side::Side(int64_t size) : covariance(Array({DType::F32, {size, size}})), axes(identityMatrix(size)) {}

Soap::Soap(Variable matrix, const AdamOptions& options, bool rotates)
    : matrix_(std::move(matrix)), options_(options), mean_(Array(matrix_.type())), square_(Array(matrix_.type())) {
  if (rotates) sides_ = {Side(matrix_.size(0)), Side(matrix_.size(1))};
}

std::vector<Update> Soap::step(const Tensor& gradient, const Tensor& rate, const Tensor& weightDecay,
                               const Tensor& count) const {
  const auto intoAxes = [this](const Tensor& x) {
    return sides_.empty() ? x : matmul(matmul(transpose(sides_[0].axes), x), sides_[1].axes);
  };
  const Tensor mean = blended(mean_, gradient, options_.beta1);
  const Tensor size = blended(square_, square(intoAxes(gradient)), options_.beta2);
  Tensor direction = intoAxes(mean) / (1 - pow(options_.beta1, count)) /
                     (sqrt(size / (1 - pow(options_.beta2, count))) + options_.epsilon);
  std::vector<Update> updates{{mean_, mean}, {square_, size}};
  if (!sides_.empty()) {
    // New axes need not match the sizes that were gathered in the old ones.
    direction = matmul(matmul(sides_[0].axes, clip(direction, -1.0, 1.0)), transpose(sides_[1].axes));
    const Tensor ofRows = matmul(gradient, transpose(gradient));
    const Tensor ofColumns = matmul(transpose(gradient), gradient);
    updates.push_back({sides_[0].covariance, blended(sides_[0].covariance, ofRows, options_.beta2)});
    updates.push_back({sides_[1].covariance, blended(sides_[1].covariance, ofColumns, options_.beta2)});
  }
  updates.push_back({matrix_, matrix_ - rate * (direction + weightDecay * matrix_)});
  return updates;
}

void Soap::refreshAxes(Device& device) const {
  using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  for (const Side& side : sides_) {
    Array values = device.read(side.covariance);
    Eigen::Map<Matrix> matrix(values.floats().data(), side.axes.size(0), side.axes.size(1));
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(matrix);
    if (solver.info() != Eigen::Success) continue;
    matrix = solver.eigenvectors();
    device.write(side.axes, values);
  }
}

std::vector<Optimizer::Named> Soap::state() const {
  std::vector<Optimizer::Named> all{{"mean", mean_}, {"square", square_}};
  for (size_t i = 0; i < sides_.size(); ++i) {
    const std::string side = i == 0 ? "rows" : "columns";
    all.push_back({side + ".covariance", sides_[i].covariance});
    all.push_back({side + ".axes", sides_[i].axes});
  }
  return all;
}

}  // namespace kiln::neural_ca
