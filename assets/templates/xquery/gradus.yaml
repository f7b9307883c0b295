# yaml-language-server: $schema=gradus.schema.json
name: Cheap items
submit: [cheap.xq]
solution: solution/
limits: {time: 10s}

tests:
  # Each query runs on each dataset, and must print what the solution's query of that name prints.
  - name: Items under 10
    xquery:
      queries: [cheap.xq]
      datasets: [data/few.xml, data/many.xml]
      dtd: data/list.dtd
      root: list
    points: 10
    hint: Is an item that costs exactly 10 cheap?
