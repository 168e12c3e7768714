{# Of two sessions that create one Delta table at once, one fails, `if not exists` or not, and Jinja cannot catch
   that. So each first makes a view as its claim, and goes ahead when it sees no other. The lowest claim stays and the
   others withdraw. A claim that outlasts the wait is a dead run's. #}
{% macro _spark_create_shared(statements, table) %}
  {% for statement in (statements[:-1] if table else statements) %}
    {% do sluice._run(statement) %}
  {% endfor %}
  {% if not table %}
    {{ return(none) }}
  {% endif %}

  {% set stem = table.identifier ~ '__claim_' %}
  {% set own = stem ~ invocation_id | replace('-', '') %}
  {% set clock = modules.datetime.datetime %}
  {% set deadline = clock.now() + modules.datetime.timedelta(seconds=90) %}
  {% set turn = namespace(claims=[own], made=false, over=false) %}
  {% do sluice._run('create view ' ~ table.incorporate(path={'identifier': own}) ~ ' as select 1 as claim') %}
  {% for _ in range(100000) if not turn.over %}
    {% set listing = 'show tables in ' ~ table.without_identifier() ~ ' like ' ~ sluice._literal(table.identifier ~ '*') %}
    {% set names = sluice._fetch(listing) | map(attribute='tablename') | list %}
    {% set rivals = [] %}
    {% for name in names if name.startswith(stem) and name != own %}
      {% do rivals.append(name) %}
    {% endfor %}
    {% set turn.made = table.identifier in names %}
    {% set turn.over = turn.made or (turn.claims and not rivals) or clock.now() > deadline %}
    {% if turn.over and not turn.made %}
      {% set turn.claims = turn.claims + rivals %}
    {% elif turn.claims and rivals and rivals | min < own %}
      {% do sluice._run(sluice._drop_sql(table.incorporate(path={'identifier': own}, type='view'))) %}
      {% set turn.claims = [] %}
    {% endif %}
  {% endfor %}
  {% do sluice._run(statements[-1]) if not turn.made %}
  {% for name in turn.claims %}
    {% do sluice._run(sluice._drop_sql(table.incorporate(path={'identifier': name}, type='view'))) %}
  {% endfor %}
{% endmacro %}
