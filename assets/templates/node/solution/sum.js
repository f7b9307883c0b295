function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

module.exports = { sum };
