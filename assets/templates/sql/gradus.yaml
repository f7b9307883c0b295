# yaml-language-server: $schema=gradus.schema.json
name: Queries on a shop
solution: solution/
limits: {time: 5s}

tests:
  # Each query runs on each dataset, and must give the rows that the solution's query of that name gives.
  - name: Items under 10
    sql:
      queries: [cheap.sql]
      schema: db/schema.sql
      datasets: [db/few.sql, db/many.sql]
    points: 6
    hint: Is an item that costs exactly 10 cheap?

  - name: Dearest first
    sql:
      queries: [ranked.sql]
      schema: db/schema.sql
      datasets: [db/many.sql]
      ordered: true
    points: 4
