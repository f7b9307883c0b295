"use strict";

/** Why there is no job for a request, other than an error in the student's program. */
class Obstacle extends Error {
  /**
   * @param {"absence" | "teacher_fault" | "lack"} key The student left something out, the teacher's
   *   file is wrong, or the machine lacks something that a correct program may use.
   * @param {string} message
   */
  constructor(key, message) {
    super(message);
    this.key = key;
  }
}

module.exports = { Obstacle };
