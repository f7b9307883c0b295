// Returns the sum of an array of numbers.
function sum(numbers) {
  return 0;
}

module.exports = { sum };
