{{ config(materialized='incremental', unique_key='order_id') }}

select order_id, order_date, amount
from {{ ref('silver_orders') }}
where order_id is not null
{% if is_incremental() and not sluice.is_behind() %}
  and order_date >= (select max(order_date) from {{ this }})
{% endif %}
