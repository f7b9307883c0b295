# yaml-language-server: $schema=gradus.schema.json
name: A shop's database
submit: [Shop.java]
solution: solution/
limits: {time: 10s}

tests:
  # Each method is called on each dataset. It must return what the solution's does, and leave the tables alike.
  - name: Queries and updates
    jdbc:
      calls: [Shop.cheaperThan, Shop.raisePrices]
      classes: [given/JDBCSubmission.java]
      inputs: given/Inputs.java
      schema: db/schema.sql
      datasets: [db/few.sql, db/many.sql]
      tables: [item]
    points: 10
