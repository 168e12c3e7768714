{# Getting past an error, which Jinja cannot catch. #}

{# The message of a data error quotes the value, so only its code is passed on. #}
{% macro _postgres_attempt(query, first) %}
  {% set tag = '$s' ~ local_md5(query)[:6] %}
  {% set block -%}
do {{ tag }}_block$
declare
  _sluice_answer record;
  _sluice_outcome json;
begin
  begin
    execute {{ tag }}$
{{ query }}
    {{ tag }}$ into _sluice_answer;
    _sluice_outcome := json_build_object('row', _sluice_answer);
  exception
    when data_exception then _sluice_outcome := json_build_object('error', 'It threw on a row (SQLSTATE ' || sqlstate || ').');
    when others then _sluice_outcome := json_build_object('error', sqlerrm);
  end;
  perform set_config('sluice.outcome', cast(_sluice_outcome as text), true);
end {{ tag }}_block$
  {%- endset %}
  {{ return(fromjson(sluice._fetch_after(first + [block], "select current_setting('sluice.outcome') as outcome")[0].outcome)) }}
{% endmacro %}


{# The rows travel as a bound parameter, which dbt does not log. #}
{% macro _postgres_carry_over_rollback(sql) %}
  {% set carried = api.Relation.create(identifier='_sluice__carried', type='table') %}
  {% set columns = sluice._describe([carried], sluice._create_stage_sql(carried, sql))[0] %}
  {% set rows = sluice._fetch('select cast(array_agg(_sluice__carried.*) as text) as packed from _sluice__carried') %}
  {% set empty = [] %}
  {% for column in columns %}
    {% do empty.append('cast(null as ' ~ column.type ~ ') as ' ~ column.quoted) %}
  {% endfor %}
  {% do sluice._run_all(['rollback', 'begin'] + sluice._create_stage_sql(carried, 'select ' ~ empty | join(', ') ~ ' limit 0')) %}
  {% do adapter.add_query(
    'insert into _sluice__carried select * from unnest(cast(%s as _sluice__carried[]))', bindings=[rows[0].packed]
  ) %}
  {{ return('select * from _sluice__carried') }}
{% endmacro %}
